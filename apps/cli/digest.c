#include "digest.h"

#include "key_map.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A file system's clock may be this coarse, so a younger file could change and keep its times. */
enum { SETTLING_SECONDS = 2 };
enum { MOST_REMEMBERED = 1 << 14 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static key_map remembered;

static uint64_t not_zero(uint64_t hash) {
    return hash ? hash : 1;
}

uint64_t digest_bytes(const void *bytes, size_t size, uint64_t seed) {
    return not_zero(XXH3_64bits_withSeed(bytes, size, seed));
}

uint64_t digest_text(const char *text, uint64_t seed) {
    return digest_bytes(text, strlen(text), seed);
}

/* An inode's number alone would not do: a later file may be given it. */
static uint64_t identity_of(const struct stat *status) {
    const uint64_t words[] = {status->st_dev, status->st_ino, (uint64_t)status->st_size,
                              (uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec};
    return digest_bytes(words, sizeof words, 0);
}

/* Unlike the time of modification, the inode's own cannot be set back. */
static uint64_t version_of(const struct stat *status) {
    return digest_bytes(&status->st_ctim, sizeof status->st_ctim, identity_of(status));
}

uint64_t digest_identity(const char *path) {
    struct stat status;
    return stat(path, &status) || !S_ISREG(status.st_mode) ? 0 : identity_of(&status);
}

void digest_remember(const char *path, uint64_t digest, time_t since) {
    struct stat status;
    if (stat(path, &status) || status.st_ctim.tv_sec + SETTLING_SECONDS >= since)
        return;
    pthread_mutex_lock(&lock);
    if (remembered.count == MOST_REMEMBERED)
        key_map_free(&remembered);
    key_map_put(&remembered, version_of(&status), digest);
    pthread_mutex_unlock(&lock);
}

static uint64_t read_digest(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return 0;
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    char block[1 << 16];
    ssize_t got;
    while ((got = read(file, block, sizeof block)) > 0)
        XXH3_64bits_update(&state, block, (size_t)got);
    close(file);
    return got ? 0 : not_zero(XXH3_64bits_digest(&state));
}

uint64_t digest_file(const char *path) {
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return 0;
    pthread_mutex_lock(&lock);
    uint64_t digest = key_map_get(&remembered, version_of(&status));
    pthread_mutex_unlock(&lock);
    const time_t since = time(NULL);
    if (!digest && (digest = read_digest(path)))
        digest_remember(path, digest, since);
    return digest;
}
