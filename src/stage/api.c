/* The public calls of a stage. */
#include "base/array.h"
#include "base/desc.h"
#include "stage/camera_json.h"

#include <string.h>

struct pen_stage {
    pen_stage_desc hooks;
    setup wanted;
    struct stage *shown;
    bool is_shared;  /* the program has the scene, and may change it between any two calls */
    bool is_loaded;  /* `shown` and `options` follow `wanted` */
    bool is_planned; /* and so does `frames` */
    render_options options;
    sequence frames;
    pen_renderer *renderer; /* its own, or NULL */
    char adapter[OPTION_NAME_MAX];
    void *lent[SEQUENCE_MOST_IMAGES];
    pen_camera_desc drawn_camera; /* struct_size is 0 until a frame has been drawn */
    pen_frame_stats drawn_stats;
    char *json;
    char text[PARAM_TEXT_MAX];
    app_error error;
};

#define REQUIRE(pointer) PEN_TRY((pointer) ? PEN_OK : pen_invalid("%s is NULL", #pointer))
#define REQUIRE_STAGE(self) PEN_TRY((self) ? PEN_OK : pen_invalid("stage is NULL"))

/* Makes a result of a call that fills in the stage's error. `usual` serves if it names no cause. */
#define ATTEMPT(stage, usual, call)                                                                \
    ((stage)->error.result = (usual),                                                              \
     (call) ? (pen_result)PEN_OK : pen_fail((stage)->error.result, "%s", (stage)->error.text))

pen_result pen_stage_create(const pen_stage_desc *desc, pen_stage **out) {
    REQUIRE(out);
    pen_stage_desc hooks = PEN_STAGE_DESC_INIT;
    if (desc)
        PEN_TRY(PEN_DESC_READ(pen_stage_desc, &hooks, desc));
    if (hooks.flags)
        return pen_invalid("pen_stage_desc.flags must be 0");
    pen_stage *made = calloc(1, sizeof *made);
    if (!made)
        return pen_out_of_memory();
    made->hooks = hooks;
    setup_init(&made->wanted);
    made->wanted.has_input = true;
    pen_load_desc load = {.struct_size = sizeof load,
                          .read = hooks.read,
                          .log = hooks.log,
                          .progress = hooks.progress,
                          .user = hooks.user};
    made->shown = stage_create(&load, &made->error);
    if (!made->shown) {
        free(made);
        return pen_out_of_memory();
    }
    *out = made;
    return PEN_OK;
}

void pen_stage_destroy(pen_stage *self) {
    if (!self)
        return;
    pen_renderer_destroy(self->renderer);
    stage_destroy(self->shown);
    setup_free(&self->wanted);
    for (size_t i = 0; i < SEQUENCE_MOST_IMAGES; i++)
        free(self->lent[i]);
    free(self->json);
    free(self);
}

static pen_result load(pen_stage *self) {
    REQUIRE_STAGE(self);
    if (self->is_loaded && !self->is_shared)
        return PEN_OK;
    self->is_loaded = self->is_planned = false;
    PEN_TRY(ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                    stage_load(self->shown, &self->wanted, &self->options, &self->error)));
    self->is_loaded = true;
    return PEN_OK;
}

/* A sequence is planned again at its first frame, and holds steady after that. */
static pen_result plan(pen_stage *self, uint32_t frame) {
    if (!self)
        return pen_invalid("stage is NULL");
    if (!self->is_planned || !frame)
        PEN_TRY(load(self));
    if (!self->is_planned)
        PEN_TRY(ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                        sequence_plan(&self->frames, self->shown, &self->options, &self->error)));
    self->is_planned = true;
    if (frame >= self->frames.count)
        return pen_invalid("there is no frame %u: the options ask for %u", frame,
                           self->frames.count);
    return PEN_OK;
}

pen_result pen_stage_add(pen_stage *self, const char *path) {
    REQUIRE_STAGE(self);
    REQUIRE(path);
    setup before = self->wanted;
    self->is_loaded = self->is_planned = false;
    pen_result result = ATTEMPT(self, PEN_ERROR_BAD_FILE,
                                setup_add_input(&self->wanted, path, &self->error) &&
                                    stage_load_models(self->shown, &self->wanted, &self->error));
    if (result)
        setup_go_back(&self->wanted, &before);
    return result;
}

pen_result pen_stage_set(pen_stage *self, const char *name, const char *value) {
    REQUIRE_STAGE(self);
    REQUIRE(name);
    PEN_TRY(ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                    setup_set(&self->wanted, name, value, &self->error)));
    self->is_loaded = self->is_planned = false;
    return PEN_OK;
}

pen_result pen_stage_get(pen_stage *self, const char *name, const char **value) {
    REQUIRE_STAGE(self);
    REQUIRE(name);
    REQUIRE(value);
    const param *row = NULL;
    PEN_TRY(ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                    row = params_require(&option_params, name, &self->error)));
    if (row->type == PARAM_REPEATED)
        return pen_invalid("%s is a list, which cannot be read back", row->name);
    *value = param_format(row, &self->wanted.options, self->text);
    return PEN_OK;
}

pen_result pen_stage_get_info(pen_stage *self, pen_stage_info *info) {
    PEN_TRY(plan(self, 0));
    pen_stage_info current = {sizeof current, self->options.size[0], self->options.size[1],
                              self->frames.count, (uint32_t)stage_model_count(self->shown)};
    return PEN_DESC_WRITE(pen_stage_info, info, &current);
}

pen_result pen_stage_get_scene(pen_stage *self, pen_scene **scene) {
    REQUIRE(scene);
    PEN_TRY(load(self));
    self->is_shared = true;
    *scene = stage_share_scene(self->shown);
    return PEN_OK;
}

pen_result pen_stage_get_model(pen_stage *self, uint32_t index, pen_model_id *id) {
    REQUIRE_STAGE(self);
    REQUIRE(id);
    if (!self->is_loaded)
        PEN_TRY(ATTEMPT(self, PEN_ERROR_BAD_FILE,
                        stage_load_models(self->shown, &self->wanted, &self->error)));
    if (index >= stage_model_count(self->shown))
        return pen_invalid("there is no model %u: the stage has %zu", index,
                           stage_model_count(self->shown));
    *id = stage_model_id(self->shown, index);
    return PEN_OK;
}

pen_result pen_stage_prepare(pen_stage *self, uint32_t frame, pen_camera_desc *camera,
                             pen_render_desc *desc) {
    PEN_TRY(plan(self, frame));
    pen_camera_desc posed;
    PEN_TRY(ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                    sequence_pose(&self->frames, frame, &posed, &self->error)));
    if (camera)
        PEN_TRY(PEN_DESC_WRITE(pen_camera_desc, camera, &posed));
    return desc ? PEN_DESC_WRITE(pen_render_desc, desc, &self->frames.desc) : PEN_OK;
}

pen_result pen_stage_save(pen_stage *self, const char *path) {
    REQUIRE(path);
    REQUIRE_STAGE(self);
    self->is_loaded = false; /* a turntable may have left the models turned */
    PEN_TRY(load(self));
    return ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                   stage_save(self->shown, &self->options, path, &self->error));
}

/* ---- Edits ---- */

/* The other options are left unchecked, since they may speak of models that are yet to come. */
static pen_result share(pen_stage *self) {
    REQUIRE_STAGE(self);
    if (!self->is_loaded)
        PEN_TRY(ATTEMPT(self, PEN_ERROR_BAD_FILE,
                        stage_load_models(self->shown, &self->wanted, &self->error)));
    self->is_shared = true;
    stage_share_scene(self->shown);
    return PEN_OK;
}

/* The count of the stage's models if the id is none of theirs. */
static size_t index_of(const pen_stage *self, pen_model_id id) {
    size_t index = 0;
    while (index < stage_model_count(self->shown) &&
           stage_model_id(self->shown, index).value != id.value)
        index++;
    return index;
}

pen_result pen_stage_place_model(pen_stage *self, pen_model_id id,
                                 const float world_from_model[16]) {
    REQUIRE(world_from_model);
    PEN_TRY(share(self));
    size_t index = index_of(self, id);
    if (index == stage_model_count(self->shown))
        return pen_scene_set_model_transform(stage_scene(self->shown), id, world_from_model);
    self->is_planned = false;
    pen_result result =
        ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                stage_turn_models(self->shown, NULL, NULL, 0, &self->error) &&
                    stage_set_model_transform(self->shown, index, world_from_model, &self->error));
    stage_get_model_transform(self->shown, index, self->wanted.models.items[index].transform);
    PEN_TRY(ATTEMPT(self, PEN_ERROR_OUT_OF_MEMORY,
                    stage_match_setup(self->shown, &self->wanted, &self->error)));
    return result;
}

pen_result pen_stage_remove_model(pen_stage *self, pen_model_id id) {
    PEN_TRY(share(self));
    size_t index = index_of(self, id);
    if (index == stage_model_count(self->shown))
        return pen_scene_remove_model(stage_scene(self->shown), id);
    self->is_planned = false;
    stage_drop_model(self->shown, index);
    model_setup *model = &self->wanted.models.items[index];
    model_setup_free(model);
    memmove(model, model + 1, (--self->wanted.models.count - index) * sizeof *model);
    return ATTEMPT(self, PEN_ERROR_OUT_OF_MEMORY,
                   stage_match_setup(self->shown, &self->wanted, &self->error));
}

pen_result pen_stage_add_light(pen_stage *self, const char *text, pen_light_id *id) {
    REQUIRE(text);
    PEN_TRY(share(self));
    light_spec spec;
    return ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                   light_spec_parse(text, &spec, &self->error) &&
                       stage_add_light(self->shown, &self->wanted.options, spec, id, &self->error));
}

pen_result pen_stage_set_keys(pen_stage *self, uint64_t id_value, const char *const *assignments,
                              size_t count) {
    REQUIRE_STAGE(self);
    for (size_t i = 0; i < count; i++)
        REQUIRE(assignments && assignments[i]);
    return ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                   stage_set_keys(self->shown, &self->wanted.options, id_value, assignments, count,
                                  &self->error));
}

pen_result pen_stage_get_key(pen_stage *self, uint64_t id_value, const char *key,
                             const char **value) {
    REQUIRE_STAGE(self);
    REQUIRE(key);
    REQUIRE(value);
    PEN_TRY(ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                    stage_get_key(self->shown, id_value, key, self->text, &self->error)));
    *value = self->text;
    return PEN_OK;
}

/* ---- Drawing ---- */

static void drop_renderer(pen_stage *self) {
    pen_renderer_destroy(self->renderer);
    self->renderer = NULL;
}

static pen_result make_renderer(pen_stage *self) {
    if (self->renderer && !strcmp(self->adapter, self->options.adapter))
        return PEN_OK;
    drop_renderer(self);
    memcpy(self->adapter, self->options.adapter, sizeof self->adapter);
    pen_renderer_desc desc = {.struct_size = sizeof desc,
                              .adapter = self->adapter,
                              .log = self->hooks.log,
                              .progress = self->hooks.progress,
                              .user = self->hooks.user};
    pen_renderer *renderer = NULL;
    PEN_TRY(pen_renderer_create(&desc, &renderer));
    self->renderer = renderer;
    return PEN_OK;
}

static bool is_lent(const pen_stage *self, const void *pixels) {
    for (size_t i = 0; i < SEQUENCE_MOST_IMAGES; i++)
        if (self->lent[i] == pixels)
            return true;
    return !pixels;
}

/* Copies the caller's descs, and puts new memory in `fresh` for those that borrow. */
static pen_result read_images(const pen_stage *self, const pen_image_desc *given, size_t count,
                              pen_image_desc *images, void **fresh) {
    for (size_t i = 0; i < count; i++) {
        pen_image_desc *image = &images[i];
        PEN_TRY(PEN_DESC_READ(pen_image_desc, image, pen_desc_at(given, i)));
        image->struct_size = sizeof *image;
        if (!is_lent(self, image->pixels))
            continue;
        size_t pixel_size = image->format == PEN_FORMAT_RGBA32F ? 16 : 4;
        *image = (pen_image_desc){.struct_size = sizeof *image,
                                  .content = image->content,
                                  .format = image->format,
                                  .width = self->options.size[0],
                                  .height = self->options.size[1]};
        image->pixels = fresh[i] = calloc(image->height, image->width * pixel_size);
        if (!image->pixels)
            return pen_out_of_memory();
        image->pixels_size = pixel_size * image->width * image->height;
    }
    return PEN_OK;
}

static pen_result draw(pen_stage *self, pen_renderer *renderer, uint32_t frame,
                       pen_image_desc *images, size_t count) {
    if (!renderer) {
        PEN_TRY(make_renderer(self));
        renderer = self->renderer;
    }
    pen_camera_desc camera;
    pen_result result = ATTEMPT(
        self, PEN_ERROR_INVALID_ARGUMENT,
        sequence_render(&self->frames, renderer, frame, images, count, &camera, &self->error));
    if (renderer == self->renderer && (result == PEN_ERROR_DEVICE_LOST || result == PEN_ERROR_GPU))
        drop_renderer(self);
    PEN_TRY(result);
    self->drawn_camera = camera;
    self->drawn_stats = self->frames.stats;
    return PEN_OK;
}

pen_result pen_stage_render(pen_stage *self, pen_renderer *renderer, uint32_t frame,
                            pen_image_desc *images, size_t image_count) {
    if (image_count > SEQUENCE_MOST_IMAGES)
        return pen_invalid("image_count is %zu: the limit is %d", image_count,
                           SEQUENCE_MOST_IMAGES);
    if (image_count)
        REQUIRE(images);
    PEN_TRY(plan(self, frame));
    pen_image_desc current[SEQUENCE_MOST_IMAGES];
    void *fresh[SEQUENCE_MOST_IMAGES] = {0};
    pen_result result = read_images(self, images, image_count, current, fresh);
    if (!result)
        result = draw(self, renderer, frame, current, image_count);
    for (size_t i = 0; i < SEQUENCE_MOST_IMAGES; i++) {
        if (result) {
            free(fresh[i]);
            continue;
        }
        free(self->lent[i]);
        self->lent[i] = fresh[i];
        if (i < image_count)
            PEN_DESC_WRITE(pen_image_desc, (void *)pen_desc_at(images, i), &current[i]);
    }
    return result;
}

pen_result pen_stage_get_drawn(const pen_stage *self, pen_camera_desc *camera,
                               pen_frame_stats *stats) {
    if (!self || !self->drawn_camera.struct_size)
        return pen_invalid(self ? "the stage has drawn nothing yet" : "stage is NULL");
    if (camera)
        PEN_TRY(PEN_DESC_WRITE(pen_camera_desc, camera, &self->drawn_camera));
    return stats ? PEN_DESC_WRITE(pen_frame_stats, stats, &self->drawn_stats) : PEN_OK;
}

pen_result pen_stage_get_camera_json(pen_stage *self, pen_renderer *renderer, const char **json) {
    REQUIRE(json);
    PEN_TRY(pen_stage_get_drawn(self, NULL, NULL));
    if (!self->is_planned || !self->frames.stats.struct_size)
        return pen_invalid("the stage has changed since it drew");
    if (!renderer)
        PEN_TRY(make_renderer(self));
    free(self->json);
    PEN_TRY(ATTEMPT(self, PEN_ERROR_INVALID_ARGUMENT,
                    self->json = camera_json(&self->frames, renderer ? renderer : self->renderer,
                                             &self->drawn_camera, NULL, 0, &self->error)));
    *json = self->json;
    return PEN_OK;
}

/* ---- The tables ---- */

static pen_option_info describe(const param *row, const char *group) {
    static const char *const no_words[] = {NULL};
    static const uint32_t kinds[] = {
        [PARAM_SWITCH] = PEN_OPTION_SWITCH,    [PARAM_CHOICE] = PEN_OPTION_CHOICE,
        [PARAM_INTEGER] = PEN_OPTION_INTEGER,  [PARAM_FLOAT] = PEN_OPTION_NUMBERS,
        [PARAM_COLOR] = PEN_OPTION_COLOR,      [PARAM_SIZE] = PEN_OPTION_SIZE,
        [PARAM_TEXT] = PEN_OPTION_TEXT,        [PARAM_PATH] = PEN_OPTION_PATH,
        [PARAM_REPEATED] = PEN_OPTION_REPEATED};
    bool has_numbers = row->type >= PARAM_INTEGER && row->type <= PARAM_SIZE;
    return (pen_option_info){.struct_size = sizeof(pen_option_info),
                             .kind =
                                 row->flags & PARAM_LIST ? PEN_OPTION_REPEATED : kinds[row->type],
                             .count = has_numbers ? (uint32_t)(row->size / sizeof(float)) : 0,
                             .name = row->name,
                             .initial = row->initial ? row->initial : "",
                             .group = group,
                             .help = row->help ? row->help : "",
                             .words = row->choices ? row->choices : no_words};
}

pen_result pen_list_options(uint32_t table, pen_option_info *infos, size_t capacity,
                            size_t *count) {
    static const param_table *const tables[] = {[PEN_OPTIONS_STAGE] = &option_params,
                                                [PEN_OPTIONS_LIGHT] = &light_params,
                                                [PEN_OPTIONS_MATERIAL] = &material_params};
    if (table >= PEN_COUNT_OF(tables))
        return pen_invalid("table is %u, which is no PEN_OPTIONS_*", table);
    REQUIRE(count);
    if (capacity)
        REQUIRE(infos);
    const char *group = "";
    for (size_t i = 0; i < capacity && i < tables[table]->count; i++) {
        const param *row = &tables[table]->rows[i];
        group = row->group ? row->group : group;
        pen_option_info info = describe(row, group);
        pen_option_info *entry = (pen_option_info *)pen_desc_at(infos, i);
        entry->struct_size = infos->struct_size;
        PEN_TRY(PEN_DESC_WRITE(pen_option_info, entry, &info));
    }
    *count = tables[table]->count;
    return PEN_OK;
}
