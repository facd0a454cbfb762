/* 64-bit hashes that tell whether something has changed. They are never 0. Any thread may call. */
#ifndef CLI_DIGEST_H
#define CLI_DIGEST_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

uint64_t digest_bytes(const void *bytes, size_t size, uint64_t seed);
uint64_t digest_text(const char *text, uint64_t seed);

/* As digest_bytes() with a seed of 0, or 0 if it is no regular file or cannot be read. A file that
 * is unchanged since an earlier call is not read again. */
uint64_t digest_file(const char *path);
/* Saves digest_file() from reading a file that the caller read, at some time after `since`. */
void digest_remember(const char *path, uint64_t digest, time_t since);

/* The same for every path to one file, until it is changed; 0 if it is no regular file. */
uint64_t digest_identity(const char *path);

#endif
