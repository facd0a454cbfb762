#include "base/cores.h"

#include "base/array.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The number in the file's first or second field, or 0. */
static long long read_field(const char *folder, const char *name, int field) {
    char path[PATH_MAX + 32], text[64] = "", *at = text;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    long long value = 0;
    if (fgets(text, sizeof text, file))
        for (int i = 0; i <= field; i++)
            value = strtoll(at, &at, 10);
    fclose(file);
    return value;
}

static uint32_t quota_in(const char *folder, bool unified) {
    long long quota = read_field(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long long period = read_field(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return quota > 0 && period > 0 ? (uint32_t)PEN_MIN((quota - 1) / period + 1, UINT32_MAX)
                                   : UINT32_MAX;
}

/* A line is "ID:CONTROLLERS:PATH", with no controllers in version 2. */
static uint32_t quota_of_line(char *line, const char *mount) {
    char *controllers = strchr(line, ':'), *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group)
        return UINT32_MAX;
    *group++ = 0;
    group[strcspn(group, "\n")] = 0;
    char folder[PATH_MAX];
    const size_t root = strlen(mount) + 1 + strlen(controllers);
    snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
    uint32_t least = UINT32_MAX;
    for (char *end = strchr(folder, 0); end && end >= folder + root; end = strrchr(folder, '/')) {
        *end = 0;
        uint32_t quota = quota_in(folder, !*controllers);
        least = PEN_MIN(least, quota);
    }
    return least;
}

uint32_t pen_cpu_quota(const char *membership, const char *mount) {
    FILE *file = fopen(membership, "re");
    uint32_t least = UINT32_MAX;
    for (char line[PATH_MAX / 2]; file && fgets(line, sizeof line, file);) {
        uint32_t quota = quota_of_line(line, mount);
        least = PEN_MIN(least, quota);
    }
    if (file)
        fclose(file);
    return least;
}

uint32_t pen_usable_cores(void) {
#ifdef __EMSCRIPTEN__
    return 1;
#else
    cpu_set_t allowed;
    long cores = sched_getaffinity(getpid(), sizeof allowed, &allowed)
                     ? sysconf(_SC_NPROCESSORS_ONLN)
                     : CPU_COUNT(&allowed);
    uint32_t quota = pen_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return PEN_MIN((uint32_t)PEN_MAX(cores, 1), quota);
#endif
}
