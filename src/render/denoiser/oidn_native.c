#include "render/denoiser/oidn.h"

#include "base/array.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

static const char LIBRARY[] = "libOpenImageDenoise.so.2";
enum { LOAD_MODE = RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE };

/* Of the shared library or the program that holds this code. */
static bool find_own_folder(char folder[PATH_MAX]) {
    Dl_info info;
    struct link_map *map = NULL;
    if (!dladdr1(LIBRARY, &info, (void **)&map, RTLD_DL_LINKMAP) ||
        !realpath(*map->l_name ? map->l_name : "/proc/self/exe", folder))
        return false;
    *strrchr(folder, '/') = 0;
    return true;
}

static void *open_library(void) {
    static const char *const places[] = {"penumbra", ".", "../lib/penumbra", "../lib"};
    char folder[PATH_MAX], path[PATH_MAX + 64];
    const bool has_folder = find_own_folder(folder);
    for (size_t i = 0; has_folder && i < PEN_COUNT_OF(places); i++) {
        snprintf(path, sizeof path, "%s/%s/%s", folder, places[i], LIBRARY);
        void *library = dlopen(path, LOAD_MODE);
        if (library)
            return library;
    }
    return dlopen(LIBRARY, LOAD_MODE);
}

#define FUNCTION(name)                                                                             \
    { "oidn" #name, offsetof(pen_oidn, name) }

pen_result pen_oidn_load(pen_oidn *oidn) {
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
        FUNCTION(NewDevice),      FUNCTION(SetDeviceInt),
        FUNCTION(SetDeviceBool),  FUNCTION(CommitDevice),
        FUNCTION(GetDeviceError), FUNCTION(ReleaseDevice),
        FUNCTION(NewFilter),      FUNCTION(SetSharedFilterImage),
        FUNCTION(SetFilterBool),  FUNCTION(SetFilterInt),
        FUNCTION(SetFilterFloat), FUNCTION(SetFilterProgressMonitorFunction),
        FUNCTION(CommitFilter),   FUNCTION(ExecuteFilter),
        FUNCTION(ReleaseFilter),
    };
    void *library = oidn->library = open_library();
    for (size_t i = 0; i < PEN_COUNT_OF(functions); i++) {
        void *address = library ? dlsym(library, functions[i].name) : NULL;
        if (!address)
            return pen_fail(PEN_ERROR_UNSUPPORTED, "%s", dlerror());
        memcpy((char *)oidn + functions[i].offset, &address, sizeof address);
    }
    return PEN_OK;
}
