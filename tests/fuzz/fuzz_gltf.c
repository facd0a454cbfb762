/* Loads a glTF file, and uses all that a loaded model offers.
 *
 * Unless the input is a GLB, its first zero byte ends the JSON, and the rest is every file that the
 * JSON names: that way binary data is mutated as bytes, and no length has to stay right. */
#include <ctype.h>
#include <penumbra.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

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

/* Swaps one run of digits for a small number or an extreme one. */
static size_t swap_number(uint8_t *data, size_t size, size_t most, size_t from, unsigned choice) {
    static const char *const numbers[] = {
        "0",    "1",    "2",    "3",    "4",    "5",    "6",     "8",          "12",   "255",
        "5120", "5121", "5122", "5123", "5125", "5126", "20000", "4294967295", "3e38", "1e-44"};
    const char *number = numbers[choice % (sizeof numbers / sizeof *numbers)];
    while (from < size && !isdigit(data[from]))
        from++;
    size_t to = from, length = strlen(number);
    while (to < size && isdigit(data[to]))
        to++;
    if (size - (to - from) + length > most)
        return size;
    memmove(data + from + length, data + to, size - to);
    for (size_t i = 0; i < length; i++)
        data[from + i] = (uint8_t)number[i];
    return size - (to - from) + length;
}

/* Most random edits break the JSON, so two in three keep it whole. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    size_t json = strnlen((const char *)data, size);
    if (seed % 3 == 1 && json)
        return swap_number(data, size, most, (seed >> 8) % json, seed / 3);
    if (seed % 3 == 2 && json + 1 < size && json + 1 < most)
        return json + 1 + LLVMFuzzerMutate(data + json + 1, size - json - 1, size - json - 1);
    return LLVMFuzzerMutate(data, size, most);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size || (*data != '{' && *data != 'g'))
        return 0; /* it would go to another format's reader */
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
