#include "testing.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

double random_between(uint64_t *seed, double low, double high) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15u; /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return low + (high - low) * (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

const char *outside_file(const char *relative) {
    static char path[PATH_MAX];
    const char *root = getenv("PENUMBRA_TEST_DATA");
    snprintf(path, sizeof path, "%s/%s", root ? root : TEST_SOURCE_DIR "/../shared", relative);
    if (access(path, R_OK)) {
        print_message("skipped: there is no %s\n", path);
        skip();
    }
    return path;
}

static char scratch_folder[] = "/tmp/penumbra-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_file(const char *name) {
    enum { KEPT = 16 }; /* so that one expression can hold several paths */
    static char paths[KEPT][PATH_MAX];
    static size_t calls;
    if (!calls) {
        require(mkdtemp(scratch_folder), "cannot make %s", scratch_folder);
        atexit(remove_scratch);
    }
    char *path = paths[calls++ % KEPT];
    snprintf(path, PATH_MAX, "%s/%s", scratch_folder, name);
    return path;
}
