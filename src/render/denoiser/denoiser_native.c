#include "render/denoiser/denoiser.h"

#include "base/array.h"
#include "render/denoiser/oidn.h"
#include "render/layout/frame.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_MEGABYTES = 384, WAIT_NS = 100000000 };

typedef float texel[4];

struct pen_denoiser {
    pen_oidn oidn;
    oidn_device *device;
    oidn_filter *filter;
    uint32_t threads; /* that the device was made for */
    pid_t process;    /* and in which */

    PEN_ARRAY(texel) planes;
    uint32_t width, height;
    pen_survey survey;

    pthread_t thread;
    bool running;
    atomic_bool stopping;
    int error;
    char message[256];
};

static texel *plane_of(const pen_denoiser *denoiser, uint32_t plane) {
    return denoiser->planes.items + (size_t)plane * denoiser->width * denoiser->height;
}

static bool goes_on(void *user, double fraction) {
    (void)fraction;
    return !atomic_load(&((pen_denoiser *)user)->stopping);
}

static void note_error(pen_denoiser *denoiser) {
    const char *message = NULL;
    denoiser->error = denoiser->oidn.GetDeviceError(denoiser->device, &message);
    snprintf(denoiser->message, sizeof denoiser->message, "%s", message ? message : "");
}

/* A forked child lacks the threads that would have to end, so there the device is left as it is. */
static void close_device(pen_denoiser *denoiser) {
    if (denoiser->filter && denoiser->process == getpid())
        denoiser->oidn.ReleaseFilter(denoiser->filter);
    if (denoiser->device && denoiser->process == getpid())
        denoiser->oidn.ReleaseDevice(denoiser->device);
    denoiser->filter = NULL;
    denoiser->device = NULL;
}

static void *open_device(void *user) {
    pen_denoiser *denoiser = user;
    const pen_oidn *oidn = &denoiser->oidn;
    close_device(denoiser);
    denoiser->process = getpid();
    denoiser->threads = pen_get_thread_count();
    denoiser->device = oidn->NewDevice(OIDN_DEVICE_TYPE_CPU);
    if (denoiser->device) {
        oidn->SetDeviceInt(denoiser->device, "numThreads", (int)denoiser->threads);
        oidn->SetDeviceBool(denoiser->device, "setAffinity", false);
        oidn->CommitDevice(denoiser->device);
        denoiser->filter = oidn->NewFilter(denoiser->device, "RT");
    }
    if (denoiser->filter) {
        oidn->SetFilterBool(denoiser->filter, "hdr", true);
        oidn->SetFilterBool(denoiser->filter, "cleanAux", true);
        oidn->SetFilterInt(denoiser->filter, "quality", OIDN_QUALITY_BALANCED);
        oidn->SetFilterInt(denoiser->filter, "maxMemoryMB", MOST_MEGABYTES);
        oidn->SetFilterProgressMonitorFunction(denoiser->filter, goes_on, denoiser);
    }
    note_error(denoiser);
    return NULL;
}

static void share_plane(const pen_denoiser *denoiser, const char *name, uint32_t plane,
                        pen_survey crop) {
    texel *first =
        plane_of(denoiser, plane) + (size_t)crop.start[1] * denoiser->width + crop.start[0];
    denoiser->oidn.SetSharedFilterImage(denoiser->filter, name, first, OIDN_FORMAT_FLOAT3,
                                        crop.end[0] - crop.start[0], crop.end[1] - crop.start[1], 0,
                                        sizeof(texel), denoiser->width * sizeof(texel));
}

static void *clean_picture(void *user) {
    pen_denoiser *denoiser = user;
    denoiser->error = 0;
    if (!denoiser->filter || denoiser->process != getpid() ||
        denoiser->threads != pen_get_thread_count())
        open_device(denoiser);
    const pen_survey crop = denoiser->survey;
    if (denoiser->error || !crop.end[0])
        return NULL;
    share_plane(denoiser, "color", DENOISER_LIGHT, crop);
    share_plane(denoiser, "albedo", DENOISER_ALBEDO, crop);
    share_plane(denoiser, "normal", DENOISER_NORMAL, crop);
    share_plane(denoiser, "output", DENOISER_LIGHT, crop);
    denoiser->oidn.SetFilterFloat(denoiser->filter, "inputScale", crop.scale);
    denoiser->oidn.CommitFilter(denoiser->filter);
    denoiser->oidn.ExecuteFilter(denoiser->filter);
    note_error(denoiser);
    return NULL;
}

/* The library's threads descend from this one, and so take none of the host's signals either. */
static pen_result start_thread(pen_denoiser *denoiser, void *(*work)(void *)) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    atomic_store(&denoiser->stopping, false);
    denoiser->running = !pthread_create(&denoiser->thread, NULL, work, denoiser);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return denoiser->running ? PEN_OK : pen_out_of_memory();
}

pen_result pen_denoiser_create(pen_denoiser **denoiser) {
    pen_denoiser *made = calloc(1, sizeof *made);
    pen_result result = made ? pen_oidn_load(&made->oidn) : pen_out_of_memory();
    if (!result)
        result = start_thread(made, open_device);
    pen_denoiser_stop(made);
    if (!result && made->error)
        result = pen_fail(PEN_ERROR_UNSUPPORTED, "%s", made->message);
    if (result)
        pen_denoiser_destroy(made);
    *denoiser = result ? NULL : made;
    return result;
}

void pen_denoiser_destroy(pen_denoiser *denoiser) {
    if (!denoiser)
        return;
    pen_denoiser_stop(denoiser);
    close_device(denoiser);
    free(denoiser->planes.items);
    free(denoiser);
}

pen_result pen_denoiser_begin(pen_denoiser *denoiser, const pen_noisy_picture *picture) {
    const size_t count = (size_t)DENOISER_PLANES * picture->width * picture->height;
    PEN_TRY(PEN_RESERVE(denoiser->planes, count));
    memcpy(denoiser->planes.items, picture->planes, count * sizeof(texel));
    denoiser->width = picture->width;
    denoiser->height = picture->height;
    denoiser->survey = pen_survey_picture(picture);
    return start_thread(denoiser, clean_picture);
}

pen_result pen_denoiser_poll(pen_denoiser *denoiser, bool block, const void **clean) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += block ? WAIT_NS : 0;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    *clean = NULL;
    if (pthread_timedjoin_np(denoiser->thread, NULL, &until))
        return PEN_OK;
    denoiser->running = false;
    if (denoiser->error)
        return pen_fail(denoiser->error == OIDN_ERROR_OUT_OF_MEMORY ? PEN_ERROR_OUT_OF_MEMORY
                                                                    : PEN_ERROR_GPU,
                        "Open Image Denoise failed: %s", denoiser->message);
    *clean = plane_of(denoiser, DENOISER_LIGHT);
    return PEN_OK;
}

void pen_denoiser_stop(pen_denoiser *denoiser) {
    if (!denoiser || !denoiser->running)
        return;
    atomic_store(&denoiser->stopping, true);
    pthread_join(denoiser->thread, NULL);
    denoiser->running = false;
}

pen_result pen_denoiser_find_weights(const unsigned char **archive) {
    pen_oidn oidn;
    PEN_TRY(pen_oidn_load(&oidn));
    /* oidn::blobs::weights::rt_hdr_calb_cnrm, which the settings in open_device() choose. */
    *archive = dlsym(oidn.library, "_ZN4oidn5blobs7weights16rt_hdr_calb_cnrmE");
    return *archive ? PEN_OK : pen_fail(PEN_ERROR_UNSUPPORTED, "%s", dlerror());
}
