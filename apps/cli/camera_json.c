#include "camera_json.h"

#include "params_json.h"

#include <math.h>
#include <stdlib.h>

static void write_float(const char *key, float value, FILE *out) {
    fprintf(out, ",\n  \"%s\": ", key);
    json_write_float(value, out);
}

static void write_vector(const char *key, const float values[3], FILE *out) {
    fprintf(out, ",\n  \"%s\": ", key);
    json_write_floats(values, 3, out);
}

static void write_rows(const char *key, const float *rows, size_t side, FILE *out) {
    fprintf(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < side; i++) {
        fputs(i ? ",\n    " : "\n    ", out);
        json_write_floats(rows + i * side, side, out);
    }
    fputs("\n  ]", out);
}

static void write_intrinsics(const pen_camera_desc *camera, const uint32_t size[2],
                             const float clip_from_view[16], FILE *out) {
    bool flat = camera->projection == PEN_PROJECTION_ORTHOGRAPHIC;
    float cx = (float)size[0] / 2, cy = (float)size[1] / 2, focal = cy * clip_from_view[5];
    fprintf(out, "  \"width\": %u,\n  \"height\": %u,\n  \"projection\": \"%s\"", size[0], size[1],
            flat ? "orthographic" : "perspective");
    if (flat)
        write_float("ortho_height", camera->height, out);
    else
        write_float("fov", (float)(atan(1.0 / clip_from_view[5]) * 360 / M_PI), out);
    write_float("fx", focal, out);
    write_float("fy", focal, out);
    write_float("cx", cx, out);
    write_float("cy", cy, out);
    if (!flat)
        write_rows("K", (const float[]){focal, 0, cx, 0, focal, cy, 0, 0, 1}, 3, out);
}

static void write_pose(const pen_camera_desc *camera, const float view[16], FILE *out) {
    float world_from_camera[16] = {[15] = 1}, opencv_from_world[16] = {[15] = 1};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            /* Adding 0 turns -0 into 0. */
            world_from_camera[row * 4 + column] =
                (column < 3 ? view[row * 4 + column] : camera->eye[row]) + 0.0f;
            opencv_from_world[row * 4 + column] =
                (row ? -1.0f : 1.0f) * view[column * 4 + row] + 0.0f;
        }
    }
    write_vector("eye", camera->eye, out);
    write_vector("target", camera->target, out);
    write_vector("up", (const float[]){view[1] + 0.0f, view[5] + 0.0f, view[9] + 0.0f}, out);
    write_rows("world_from_camera", world_from_camera, 4, out);
    write_rows("opencv_from_world", opencv_from_world, 4, out);
}

static bool write_ids(const pen_scene *scene, FILE *out) {
    pen_scene_info info = {.struct_size = sizeof info};
    pen_scene_get_info(scene, &info);
    pen_instance_id *ids = calloc((size_t)info.instance_count + 1, sizeof *ids);
    if (!ids)
        return false;
    pen_scene_list_instances(scene, ids, info.instance_count);
    fputs(",\n  \"ids\": {", out);
    for (uint32_t i = 0; i < info.instance_count; i++) {
        fprintf(out, "%s\n    \"%u\": ", i ? "," : "", i + 1);
        json_write_string(pen_scene_get_name(scene, ids[i].value), out);
    }
    fputs("\n  }", out);
    free(ids);
    return true;
}

char *camera_json(const pen_scene *scene, const pen_camera_desc *camera,
                  const render_options *options, float exposure_ev, app_error *error) {
    float view[16], clip[16], aspect = (float)options->size[0] / (float)options->size[1];
    if (!app_check(pen_camera_get_matrices(camera, aspect, view, clip), error))
        return NULL;
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out) {
        fputs("{\n", out);
        write_intrinsics(camera, options->size, clip, out);
        write_pose(camera, view, out);
        write_float("time", options->time_rest ? NAN : options->time, out);
        write_float("exposure", exposure_ev, out);
        bool listed = write_ids(scene, out);
        fputs("\n}\n", out);
        if (!fclose(out) && listed)
            return text;
    }
    free(text);
    app_set_error(error, "out of memory");
    return NULL;
}
