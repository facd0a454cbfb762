/* What every importer works with: messages, progress, and the files that a model names.
 * All of it is for the loading thread alone, since it calls the host's callbacks. */
#ifndef PEN_IMPORT_IMPORT_H
#define PEN_IMPORT_IMPORT_H

#include "base/array.h"
#include "base/cancel.h"

#include <stdbool.h>

/* A file's content; release with free(data). A zero byte follows it. */
typedef struct pen_bytes {
    uint8_t *data;
    size_t size;
} pen_bytes;

/* See import/budget.h. */
typedef struct pen_budget {
    uint64_t free, spent;
    uint64_t input, images; /* the bytes of distinct files, and those of images among them */
    PEN_ARRAY(pen_bytes) files;
} pen_budget;

typedef struct pen_import {
    pen_scene *scene;
    const char *name;   /* of the model, as the user gave it */
    pen_load_desc desc; /* all zeros if the user gave none */
    bool from_memory;   /* other files come through desc.read or not at all */
    bool names_are_uris;
    char *real_root; /* desc.asset_root, or else the model's folder, with links resolved */
    pen_bytes file;  /* the model's own, if it was read here; an importer may free and zero it */
    uint64_t bytes_read; /* from the files that it names */
    pen_budget budget;
    pen_cancel_scope cancel;
    uint32_t warning_count;
    float progress;              /* the latest that was reported */
    struct pen_folders *folders; /* what looking for files has learnt so far */
} pen_import;

/* Frees the model's own bytes, if they were read here: they are the largest thing in memory. */
void pen_import_drop_file(pen_import *import);

/* Fails with "NAME: message"; the arguments may include pen_last_error(). */
#define pen_import_fail(import, code, ...)                                                         \
    (pen_set_error(__VA_ARGS__), pen_fail(code, "%s: %s", (import)->name, pen_last_error()))

/* Logs "NAME: message" and gives PEN_OK. Under PEN_LOAD_STRICT it fails with `strict_code` instead.
 * The log falls silent after 100 warnings, and says so. */
pen_result pen_import_warn(pen_import *import, pen_result strict_code, const char *format, ...)
    PEN_PRINTF(3);

/* Reports a fraction from 0 to 1, and gives PEN_ERROR_CANCELLED if the host asks to stop. It never
 * reports a step back or a tiny one, so it is cheap to call. The caller of an importer reports 0,
 * and the importer 1 while it can still roll back. */
pen_result pen_import_progress(pen_import *import, float fraction);
/* For long work with no measure: repeats the latest report now and then, so that the host can stop
 * it. It reads the clock. */
pen_result pen_import_poll(pen_import *import);

/* Reads the file that a model calls `reference`, a URI or a path as the model spells it: this
 * decodes percent signs, and tries other slashes, letter cases and folders. It is looked for
 * beside `named_by`, a path from an earlier call, or beside the model if that is NULL.
 * `path`, unless NULL, receives where it was found, to be freed.
 * Gives PEN_ERROR_IO, _LIMIT or _OUT_OF_MEMORY. The message names the reference and the cause but
 * not the model, so that the caller can put the place before it. */
pen_result pen_import_read(pen_import *import, const char *reference, const char *named_by,
                           pen_bytes *bytes, char **path);
/* The same for a file that is only decoded as an image, which may also lie in ../textures. */
pen_result pen_import_read_image(pen_import *import, const char *reference, const char *named_by,
                                 pen_bytes *bytes, char **path);
/* Reads a path that the caller gave, never one from a model, and gives a message with the cause
 * alone. *missing tells that there was nothing to read. */
pen_result pen_import_read_exactly(const pen_import *import, const char *path, pen_bytes *bytes,
                                   bool *missing);

#endif
