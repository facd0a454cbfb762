#include "render/denoiser/denoiser.h"

#include "base/array.h"
#include "render/denoiser/oidn.h"
#include "render/layout/frame.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The network pools by 16, so a crop on that grid gives the same pixels wherever it starts. */
enum { CROP_GRID = 16, MOST_MEGABYTES = 384, WAIT_NS = 100000000 };
/* How far the exposure may lie from a middle grey, as a factor, and still set the network's scale.
 */
static const float MOST_MISEXPOSURE = 8;

typedef float texel[4];

typedef struct rectangle {
    uint32_t start[2], end[2];
} rectangle;

struct pen_denoiser {
    pen_oidn oidn;
    oidn_device *device;
    oidn_filter *filter;
    uint32_t threads; /* that the device was made for */
    pid_t process;    /* and in which */

    PEN_ARRAY(texel) planes;
    uint32_t width, height;
    float exposure;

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

/* Finds the pixels that have light, and the scale at which the network should see them. It follows
 * the exposure where that is sane, so that it is the same for a sequence's frames. */
static rectangle survey(const pen_denoiser *denoiser, float *scale) {
    const uint32_t size[2] = {denoiser->width, denoiser->height};
    rectangle lit = {{UINT32_MAX, UINT32_MAX}, {0, 0}};
    texel *light = plane_of(denoiser, DENOISER_LIGHT);
    double sum = 0, count = 0;
    for (uint32_t y = 0; y < size[1]; y++)
        for (uint32_t x = 0; x < size[0]; x++, light++) {
            const float brightness = ((*light)[0] + (*light)[1] + (*light)[2]) / 3;
            if (!(brightness > 0))
                continue;
            lit = (rectangle){{PEN_MIN(lit.start[0], x), PEN_MIN(lit.start[1], y)},
                              {PEN_MAX(lit.end[0], x + 1), y + 1}};
            sum += sqrtf(sqrtf(brightness));
            count++;
        }
    for (int axis = 0; axis < 2 && count > 0; axis++) {
        lit.start[axis] =
            (PEN_MAX(lit.start[axis], CROP_GRID / 2) - CROP_GRID / 2) / CROP_GRID * CROP_GRID;
        lit.end[axis] =
            PEN_MIN((lit.end[axis] + 3 * CROP_GRID / 2) / CROP_GRID * CROP_GRID, size[axis]);
    }
    const float to_grey = count > 0 ? (float)PEN_MIN(0.18 / pow(sum / count, 4), 1e30) : 1;
    *scale =
        fminf(fmaxf(denoiser->exposure, to_grey / MOST_MISEXPOSURE), to_grey * MOST_MISEXPOSURE);
    return lit;
}

static void share_plane(const pen_denoiser *denoiser, const char *name, uint32_t plane,
                        rectangle crop) {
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
    float scale;
    const rectangle crop = survey(denoiser, &scale);
    if (denoiser->error || !crop.end[0])
        return NULL;
    share_plane(denoiser, "color", DENOISER_LIGHT, crop);
    share_plane(denoiser, "albedo", DENOISER_ALBEDO, crop);
    share_plane(denoiser, "normal", DENOISER_NORMAL, crop);
    share_plane(denoiser, "output", DENOISER_LIGHT, crop);
    denoiser->oidn.SetFilterFloat(denoiser->filter, "inputScale", scale);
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
    denoiser->exposure = picture->exposure;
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
