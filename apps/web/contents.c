#include "contents.h"

#include "params_json.h"

enum { MOST_PARTS = 200 };

typedef pen_result name_getter(const pen_scene *scene, pen_model_id model, uint32_t index,
                               const char **name);

static pen_result get_camera_name(const pen_scene *scene, pen_model_id model, uint32_t index,
                                  const char **name) {
    return pen_scene_get_model_camera(scene, model, index, name, NULL);
}

static pen_result get_animation_name(const pen_scene *scene, pen_model_id model, uint32_t index,
                                     const char **name) {
    return pen_scene_get_model_animation(scene, model, index, name, NULL);
}

static void write_names(const stage *shown, const char *key, uint32_t count, name_getter *get_name,
                        FILE *out) {
    fprintf(out, ",\"%s\":[", key);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = "";
        get_name(stage_scene(shown), stage_model_id(shown, 0), i, &name);
        fputs(i ? "," : "", out);
        json_write_string(name, out);
    }
    fputs("]", out);
}

static void write_parts(const pen_scene *scene, uint32_t count, FILE *out) {
    pen_instance_id parts[MOST_PARTS] = {0};
    pen_scene_list_instances(scene, parts, MOST_PARTS);
    fputs(",\"parts\":[", out);
    for (uint32_t i = 0; i < count && i < MOST_PARTS; i++) {
        fputs(i ? "," : "", out);
        json_write_string(pen_scene_get_name(scene, parts[i].value), out);
    }
    fputs("]", out);
}

void contents_write_json(const stage *shown, FILE *out) {
    const pen_scene *scene = stage_scene(shown);
    pen_scene_info info = {.struct_size = sizeof info};
    pen_model_info model = {.struct_size = sizeof model};
    pen_scene_get_info(scene, &info);
    if (stage_model_count(shown) && stage_model_id(shown, 0).value)
        pen_scene_get_model_info(scene, stage_model_id(shown, 0), &model);
    fprintf(out,
            "{\"triangles\":%llu,\"instances\":%u,\"materials\":%u,\"textures\":%u,\"lights\":%u,"
            "\"scenes\":%u",
            (unsigned long long)info.triangle_count, info.instance_count, info.material_count,
            info.texture_count, info.light_count, model.scene_count);
    write_names(shown, "cameras", model.camera_count, get_camera_name, out);
    write_names(shown, "animations", model.animation_count, get_animation_name, out);
    write_names(shown, "variants", model.variant_count, pen_scene_get_model_variant, out);
    write_parts(scene, info.instance_count, out);
    fputs("}", out);
}
