/* Small model and image files in the scratch folder, and what loading them gives. */
#ifndef MODEL_FILES_H
#define MODEL_FILES_H

#include "testing.h"

#include "scene/scene.h"

/* Each makes the file's folders too, and returns its scratch_file() path. */
const char *put_bytes(const char *name, const void *bytes, size_t size);
const char *put_text(const char *name, const char *text);
/* Pixels are 0xRRGGBBAA, top row first. */
const char *put_png(const char *name, uint32_t width, uint32_t height, const uint32_t *pixels);
/* The whole file, to be freed. */
uint8_t *get_bytes(const char *path, size_t *size);

/* What the latest of the calls below left. */
extern struct last_load {
    pen_scene *scene;
    pen_model_id model;
    char warnings[4096]; /* a line each */
    int warning_count;
} last_load;

/* Empties last_load, and gives a desc whose warnings go there. */
pen_load_desc begin_load(void);
/* Loads into a new scene. */
pen_result load_model(const char *path, uint32_t flags);
/* The same for model.obj, which names model.mtl if `mtl` is not NULL. */
pen_result load_obj(const char *obj, const char *mtl, uint32_t flags);

#define assert_warned(text)                                                                        \
    require(strstr(last_load.warnings, text), "no warning has \"%s\": %s", text, last_load.warnings)

const pen_instance *loaded_instance(size_t index);
const pen_mesh *loaded_mesh(size_t instance);
const pen_material *loaded_material(size_t instance);
/* NULL if the slot is empty. */
const pen_texture *loaded_texture(size_t instance, uint32_t slot);
/* 0xRRGGBBAA. */
uint32_t texel_at(const pen_texture *texture, size_t index);
/* Of all that bears on the loaded scene's picture. */
uint64_t loaded_digest(void);

#endif
