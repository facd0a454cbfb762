#include "camera_json.h"

#include "params_json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The camera ---- */

static void write_float(const char *key, float value, FILE *out) {
    fprintf(out, ",\n  \"%s\": ", key);
    json_write_float(value, out);
}

static void write_vector(const char *key, const float values[3], FILE *out) {
    fprintf(out, ",\n  \"%s\": ", key);
    json_write_floats(values, 3, out);
}

static void write_matrix(const float *rows, size_t height, size_t width, const char *between,
                         FILE *out) {
    for (size_t i = 0; i < height; i++) {
        fputs(i ? between : "", out);
        json_write_floats(rows + i * width, width, out);
    }
}

static void write_rows(const char *key, const float *rows, size_t side, FILE *out) {
    fprintf(out, ",\n  \"%s\": [\n    ", key);
    write_matrix(rows, side, side, ",\n    ", out);
    fputs("\n  ]", out);
}

/* Numbers that differ from the user's by rounding alone are written as the user gave them. */
static void keep_given(float *values, const float *given, size_t count, float tolerance) {
    for (size_t i = 0; i < count; i++)
        if (fabsf(values[i] - given[i]) > tolerance)
            return;
    memcpy(values, given, count * sizeof *values);
}

static void write_intrinsics(const pen_camera_desc *camera, const render_options *options,
                             FILE *out) {
    const uint32_t *size = options->size;
    const bool flat = camera->projection == PEN_PROJECTION_ORTHOGRAPHIC;
    float k[4] = {0};
    pen_camera_get_intrinsics(camera, size[0], size[1], k);
    fprintf(out, "  \"width\": %u,\n  \"height\": %u,\n  \"projection\": \"%s\"", size[0], size[1],
            flat ? "orthographic" : "perspective");
    if (flat)
        write_float("ortho_height", camera->height, out);
    else
        write_float("fov", (float)((camera->fov_y > 0 ? camera->fov_y : M_PI_4) * 180 / M_PI), out);
    keep_given(k, options->intrinsics, 4, 1e-6f * fmaxf(k[1], (float)size[0]));
    static const char *const keys[] = {"fx", "fy", "cx", "cy"};
    for (size_t i = 0; i < APP_COUNT_OF(keys); i++)
        write_float(keys[i], k[i], out);
    if (!flat)
        write_rows("K", (const float[]){k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1}, 3, out);
}

static void write_pose(const pen_camera_desc *camera, const render_options *options, FILE *out) {
    float view[16] = {0}, world_from_camera[16] = {[15] = 1}, opencv_from_world[16] = {[15] = 1};
    pen_camera_get_matrices(camera, 1, view, NULL);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            /* Adding 0 turns -0 into 0. */
            world_from_camera[row * 4 + column] =
                (column < 3 ? view[row * 4 + column] : camera->eye[row]) + 0.0f;
            opencv_from_world[row * 4 + column] =
                (row ? -1.0f : 1.0f) * view[column * 4 + row] + 0.0f;
        }
    }
    keep_given(world_from_camera, options->pose, 16, 1e-6f);
    write_vector("eye", camera->eye, out);
    write_vector("target", camera->target, out);
    write_vector("up", (const float[]){view[1] + 0.0f, view[5] + 0.0f, view[9] + 0.0f}, out);
    write_rows("world_from_camera", world_from_camera, 4, out);
    write_rows("opencv_from_world", opencv_from_world, 4, out);
}

/* ---- Labels ---- */

typedef struct numbered_instance {
    uint64_t value;
    uint32_t id;
} numbered_instance;

typedef struct labelling {
    const pen_scene *scene;
    size_t instance_count, label_count;
    pen_instance_id *instances;
    numbered_instance *by_value;
    pen_label *labels;
} labelling;

static int compare_values(const void *a, const void *b) {
    uint64_t x = ((const numbered_instance *)a)->value, y = ((const numbered_instance *)b)->value;
    return (x > y) - (x < y);
}

static bool find_labels(labelling *found, const pen_image_desc *objects, app_error *error) {
    pen_scene_info info = PEN_SCENE_INFO_INIT;
    pen_scene_get_info(found->scene, &info);
    const size_t count = found->instance_count = info.instance_count;
    if (!app_check(pen_scene_get_labels(found->scene, NULL, NULL, 0, &found->label_count), error))
        return false;
    found->instances = calloc(count + 1, sizeof *found->instances);
    found->by_value = calloc(count + 1, sizeof *found->by_value);
    found->labels = calloc(found->label_count + 1, sizeof *found->labels);
    if (!found->instances || !found->by_value || !found->labels)
        return app_out_of_memory(error);
    pen_scene_list_instances(found->scene, found->instances, count);
    for (size_t i = 0; i < count; i++)
        found->by_value[i] = (numbered_instance){found->instances[i].value, (uint32_t)i + 1};
    qsort(found->by_value, count, sizeof *found->by_value, compare_values);
    found->labels->struct_size = sizeof *found->labels;
    return app_check(pen_scene_get_labels(found->scene, objects, found->labels, found->label_count,
                                          &found->label_count),
                     error);
}

static void write_ids(const labelling *found, FILE *out) {
    fputs(",\n  \"ids\": {", out);
    for (size_t i = 0; i < found->instance_count; i++) {
        fprintf(out, "%s\n    \"%zu\": ", i ? "," : "", i + 1);
        json_write_string(pen_scene_get_name(found->scene, found->instances[i].value), out);
    }
    fputs("\n  }", out);
}

/* It overwrites found->instances. */
static void write_own_ids(const labelling *found, const pen_label *label, FILE *out) {
    pen_model_info info = {.struct_size = sizeof info, .instance_count = 1};
    found->instances[0] = label->instance;
    if (label->model.value && !pen_scene_get_model_info(found->scene, label->model, &info))
        pen_scene_list_model_instances(found->scene, label->model, found->instances,
                                       info.instance_count);
    fputs(",\n      \"ids\": [", out);
    for (uint32_t i = 0; i < info.instance_count; i++) {
        const numbered_instance key = {.value = found->instances[i].value};
        const numbered_instance *entry =
            bsearch(&key, found->by_value, found->instance_count, sizeof key, compare_values);
        fprintf(out, "%s%u", i ? ", " : "", entry ? entry->id : 0);
    }
    fputc(']', out);
}

static void write_list(const char *key, const float *rows, size_t height, size_t width, FILE *out) {
    fprintf(out, ",\n      \"%s\": [", key);
    write_matrix(rows, height, width, ", ", out);
    fputc(']', out);
}

static void write_box(const char *key, const float low[3], const float high[3], FILE *out) {
    write_list(key, (const float[]){low[0], low[1], low[2], high[0], high[1], high[2]}, 2, 3, out);
}

static void write_place(const pen_label *label, FILE *out) {
    const float *m = label->world_from_object;
    float rows[16], corners[24];
    for (int i = 0; i < 16; i++)
        rows[i] = m[i % 4 * 4 + i / 4] + 0.0f;
    for (int i = 0; i < 24; i++) {
        double sum = m[12 + i % 3];
        for (int axis = 0; axis < 3; axis++)
            sum += (double)m[4 * axis + i % 3] *
                   (i / 3 >> axis & 1 ? label->box_max : label->box_min)[axis];
        corners[i] = (float)sum;
    }
    write_list("world_from_object", rows, 4, 4, out);
    write_box("box_3d", label->box_min, label->box_max, out);
    write_list("corners", corners, 8, 3, out);
    write_box("bounds", label->bounds_min, label->bounds_max, out);
}

static void write_objects(const labelling *found, FILE *out) {
    fputs(",\n  \"objects\": {", out);
    for (size_t i = 0; i < found->label_count; i++) {
        const pen_label *label = &found->labels[i];
        const uint32_t *rect = label->rect;
        const char *slash = label->model.value ? strrchr(label->name, '/') : NULL;
        fprintf(out, "%s\n    \"%u\": {\n      \"name\": ", i ? "," : "", label->id);
        json_write_string(slash ? slash + 1 : label->name, out);
        if (label->model.value) {
            fputs(",\n      \"input\": ", out);
            json_write_string(label->name, out);
        }
        write_own_ids(found, label, out);
        write_place(label, out);
        fprintf(out, ",\n      \"pixel_count\": %zu,\n      \"box_2d\": ", label->pixel_count);
        if (label->pixel_count)
            fprintf(out, "[%u, %u, %u, %u]", rect[0], rect[1], rect[2], rect[3]);
        fputs(label->pixel_count ? "\n    }" : "null\n    }", out);
    }
    fputs("\n  }", out);
}

/* ---- The whole ---- */

static char *write_all(const sequence *frames, const pen_camera_desc *camera,
                       const labelling *found, app_error *error) {
    const render_options *options = &frames->options;
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out) {
        fputs("{\n", out);
        write_intrinsics(camera, options, out);
        write_pose(camera, options, out);
        write_float("time", options->time_rest ? NAN : options->time, out);
        write_float("exposure", frames->stats.exposure_ev, out);
        write_ids(found, out);
        write_objects(found, out);
        fputs("\n}\n", out);
        if (!fclose(out))
            return text;
    }
    free(text);
    (void)app_out_of_memory(error);
    return NULL;
}

char *camera_json(const sequence *frames, pen_renderer *renderer, const pen_camera_desc *camera,
                  const pen_image_desc *images, size_t image_count, app_error *error) {
    const pen_image_desc *objects = NULL;
    for (size_t i = 0; i < image_count; i++)
        objects = images[i].content == PEN_CONTENT_OBJECT ? &images[i] : objects;
    pen_image_desc drawn = {0};
    labelling found = {.scene = stage_scene(frames->shown)};
    bool ok = (objects ||
               sequence_draw_ids(frames, renderer, camera, PEN_CONTENT_OBJECT, &drawn, error)) &&
              find_labels(&found, objects ? objects : &drawn, error);
    char *text = ok ? write_all(frames, camera, &found, error) : NULL;
    free(drawn.pixels);
    free(found.instances);
    free(found.by_value);
    free(found.labels);
    return text;
}
