/* The Vulkan loader and Mesa take their settings from the environment alone, which is a program's
 * to change and not a library's. Linking this sets them before main(), while there is one thread.
 * The user's own win. */
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool find_bundled_driver(char path[PATH_MAX]) {
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return false;
    *strrchr(program, '/') = 0;
    return snprintf(path, PATH_MAX, "%s/../share/penumbra/software_icd.json", program) < PATH_MAX &&
           !access(path, R_OK);
}

/* A container's is often only 64 MiB. */
static bool has_roomy_shared_memory(void) {
    struct statvfs room;
    return !access("/dev/shm", W_OK) && !statvfs("/dev/shm", &room) &&
           (uint64_t)room.f_bavail * room.f_frsize >= (uint64_t)4 << 30;
}

__attribute__((constructor)) static void prepare_environment(void) {
    /* With no display this layer has nothing to choose by, and prints an "error:" line. */
    if (!getenv("XDG_RUNTIME_DIR"))
        setenv("NODEVICE_SELECT", "1", 0);
    char driver[PATH_MAX];
    if (getenv("VK_DRIVER_FILES") || getenv("VK_ICD_FILENAMES") || !find_bundled_driver(driver))
        return;
    setenv("VK_ADD_DRIVER_FILES", driver, 0);
    /* That driver keeps all its memory in a file there, or else on the disk, which is slow. */
    if (has_roomy_shared_memory())
        setenv("XDG_RUNTIME_DIR", "/dev/shm", 0);
}
