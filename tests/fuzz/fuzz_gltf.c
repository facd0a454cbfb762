/* Loads a glTF file, and uses all that a loaded model offers.
 *
 * Unless the input is a GLB, its first zero byte ends the JSON, and the rest is every file that the
 * JSON names: that way binary data is mutated as bytes, and no length has to stay right. */
#include <penumbra.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct attachment {
    const uint8_t *bytes;
    size_t size;
} attachment;

static int read_attachment(void *user, const char *path, const void **bytes, size_t *size) {
    const attachment *attached = user;
    *bytes = attached->bytes;
    *size = attached->size;
    return !attached->size || strstr(path, "missing");
}

static void ignore(void *user, uint32_t level, const char *message) {
    (void)user, (void)level, (void)message;
}

static void must(int condition) {
    if (!condition)
        abort();
}

static void use(pen_scene *scene, pen_model_id model) {
    enum { FEW = 3 };
    pen_model_info info = {.struct_size = sizeof info};
    must(!pen_scene_get_model_info(scene, model, &info));
    for (uint32_t i = 0; i < info.animation_count && i < FEW; i++) {
        float seconds;
        must(!pen_scene_get_model_animation(scene, model, i, NULL, &seconds));
        must(!pen_scene_set_model_pose(scene, model, i, 0.4f * seconds));
    }
    must(!pen_scene_set_model_pose(scene, model, PEN_INDEX_ALL, 1e9f));
    for (uint32_t i = 0; i < info.variant_count && i < FEW; i++)
        must(!pen_scene_set_model_variant(scene, model, i));
    for (uint32_t i = 0; i < info.camera_count && i < FEW; i++) {
        pen_camera_desc camera = {.struct_size = sizeof camera};
        must(!pen_scene_get_model_camera(scene, model, i, NULL, &camera));
    }
    must(!pen_scene_set_model_pose(scene, model, PEN_INDEX_NONE, 0));
    must(!pen_scene_remove_model(scene, model));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *zero = size > 4 && memcmp(data, "glTF", 4) != 0 ? memchr(data, 0, size) : NULL;
    attachment attached = {zero ? zero + 1 : data, zero ? (size_t)(data + size - zero - 1) : 0};
    pen_load_desc desc = {
        .struct_size = sizeof desc, .read = read_attachment, .log = ignore, .user = &attached};
    pen_scene *scene;
    pen_model_id model;
    must(!pen_scene_create(&scene));
    if (pen_scene_load_memory(scene, data, zero ? (size_t)(zero - data) : size, "fuzz.gltf", &desc,
                              &model))
        must(strstr(pen_last_error(), "fuzz.gltf: ") == pen_last_error());
    else
        use(scene, model);

    pen_scene_info left = {.struct_size = sizeof left};
    must(!pen_scene_get_info(scene, &left));
    must(!left.mesh_count && !left.texture_count && !left.material_count && !left.instance_count &&
         !left.light_count);
    pen_scene_destroy(scene);
    return 0;
}
