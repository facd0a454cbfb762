#include "document.h"

#include <stdio.h>

document doc;

static void note_warning(void *user, uint32_t level, const char *message) {
    (void)user, (void)level;
    size_t length = strlen(doc.warnings);
    snprintf(doc.warnings + length, sizeof doc.warnings - length, "%s\n", message);
    doc.warning_count++;
}

static int read_data(void *user, const char *path, const void **bytes, size_t *size) {
    (void)user;
    *bytes = doc.data;
    *size = doc.data_size;
    doc.files_read += !strcmp(path, "data.bin");
    return strcmp(path, "data.bin");
}

int open_document(void **state) {
    (void)state;
    doc = (document){
        .desc = {.struct_size = sizeof doc.desc, .read = read_data, .log = note_warning}};
    return add_floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

int open_mapped_document(void **state) {
    int failed = open_document(state);
    add_accessor_json("'type':'VEC2','componentType':5126,'count':3");
    return failed;
}

int close_document(void **state) {
    (void)state;
    pen_scene_destroy(doc.scene);
    doc.scene = NULL;
    return 0;
}

#define APPEND_OBJECT(list, format)                                                                \
    do {                                                                                           \
        char members[1024];                                                                        \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(members, sizeof members, format, arguments);                                     \
        va_end(arguments);                                                                         \
        size_t length = strlen(list), room = sizeof list - length;                                 \
        int added = snprintf(list + length, room, "%s{%s}", length ? "," : "", members);           \
        assert_in_range(added, 0, room - 1);                                                       \
    } while (0)

int add_view_json(const char *format, ...) {
    APPEND_OBJECT(doc.views, format);
    return doc.view_count++;
}

int add_accessor_json(const char *format, ...) {
    APPEND_OBJECT(doc.accessors, format);
    return doc.accessor_count++;
}

int add_view(const void *bytes, size_t size, const char *more_json) {
    size_t offset = doc.data_size;
    require(size <= sizeof doc.data - offset, "the buffer is full");
    memcpy(doc.data + offset, bytes, size);
    doc.data_size += size;
    return add_view_json("'buffer':0,'byteOffset':%zu,'byteLength':%zu%s", offset, size, more_json);
}

int add_accessor(const char *type, int component_type, bool normalized, const void *bytes,
                 size_t size) {
    size_t width = *type == 'S' ? 1 : *type == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t component = component_type < 5122 ? 1 : component_type < 5124 ? 2 : 4;
    return add_accessor_json("'bufferView':%d,'type':'%s','componentType':%d,'count':%zu%s",
                             add_view(bytes, size, ""), type, component_type,
                             size / width / component, normalized ? ",'normalized':true" : "");
}

int add_png(uint8_t red, uint8_t green, uint8_t blue) {
    uint8_t pixel[4] = {red, green, blue, 255}, bytes[512];
    pen_image_desc image = {
        .struct_size = sizeof image, .width = 1, .height = 1, .pixels = pixel, .pixels_size = 4};
    assert_ok(pen_image_save(&image, scratch_file("pixel.png")));
    FILE *file = fopen(scratch_file("pixel.png"), "rb");
    require(file, "the PNG file was not written");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return add_view(bytes, size, "");
}

char *write_json(const char *members, const char *uri) {
    static char json[1 << 16];
    int length = snprintf(json, sizeof json,
                          "{'asset':{'version':'2.0'},\n'buffers':[{%s%s%s'byteLength':%zu}],\n"
                          "'bufferViews':[%s],\n'accessors':[%s],\n%s}",
                          uri ? "'uri':'" : "", uri ? uri : "", uri ? "'," : "", doc.data_size,
                          doc.views, doc.accessors, members);
    assert_in_range(length, 0, sizeof json - 1);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

pen_result load_bytes(const void *bytes, size_t size) {
    pen_scene_destroy(doc.scene);
    assert_ok(pen_scene_create(&doc.scene));
    doc.warnings[0] = 0;
    doc.warning_count = doc.files_read = 0;
    /* A copy of exactly this size lets a sanitizer see any read past its end. */
    void *copy = malloc(size ? size : 1);
    require(copy, "out of memory");
    memcpy(copy, bytes, size);
    pen_result result =
        pen_scene_load_memory(doc.scene, copy, size, "test.gltf", &doc.desc, &doc.model);
    free(copy);
    if (result) {
        const pen_scene *scene = doc.scene;
        require(!strncmp(pen_last_error(), "test.gltf: ", 11), "no name in: %s", pen_last_error());
        assert_int_equal(scene->meshes.count + scene->textures.count + scene->materials.count +
                             scene->instances.count + scene->lights.count + scene->models.count,
                         0);
    }
    return result;
}

/* With GLTF_SEEDS set to a folder, each document is saved there as a seed for the fuzzer. */
static void save_seed(const char *json) {
    const char *folder = getenv("GLTF_SEEDS");
    char path[1024];
    if (!folder || snprintf(path, sizeof path, "%s/seed-XXXXXX", folder) >= (int)sizeof path)
        return;
    FILE *file = fdopen(mkstemp(path), "wb");
    require(file, "cannot write %s", path);
    fwrite(json, 1, strlen(json) + 1, file);
    fwrite(doc.data, 1, doc.data_size, file);
    fclose(file);
}

pen_result load(const char *format, ...) {
    static char members[1 << 15];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(members, sizeof members, format, arguments);
    va_end(arguments);
    const char *json = write_json(members, "data.bin");
    save_seed(json);
    return load_bytes(json, strlen(json));
}

pen_scene_info scene_info(void) {
    pen_scene_info info = {.struct_size = sizeof info};
    assert_ok(pen_scene_get_info(doc.scene, &info));
    return info;
}

pen_model_info model_info(void) {
    pen_model_info info = {.struct_size = sizeof info};
    assert_ok(pen_scene_get_model_info(doc.scene, doc.model, &info));
    return info;
}

const pen_instance *instance_at(size_t index) {
    require(index < doc.scene->instances.count, "there is no instance %zu", index);
    return (const pen_instance *)doc.scene->instances.items + index;
}

const pen_mesh *mesh_of(size_t instance) {
    return pen_pool_find(&doc.scene->meshes, instance_at(instance)->desc.mesh.value);
}

const pen_material *material_of(size_t instance) {
    return pen_pool_find(&doc.scene->materials, instance_at(instance)->desc.material.value);
}

pen_light_desc model_light(size_t index) {
    pen_light_desc light = {.struct_size = sizeof light};
    require(index < doc.scene->lights.count, "there is no light %zu", index);
    pen_light_id id = {doc.scene->lights.ids.items[index]};
    assert_ok(pen_scene_get_light(doc.scene, id, &light));
    return light;
}

pen_camera_desc model_camera(uint32_t index) {
    pen_camera_desc camera = {.struct_size = sizeof camera};
    assert_ok(pen_scene_get_model_camera(doc.scene, doc.model, index, NULL, &camera));
    return camera;
}

void check_floats(const char *what, const float *got, const float *want, size_t size) {
    require(got, "%s is NULL", what);
    for (size_t i = 0; i < size / sizeof *want; i++)
        require(fabsf(got[i] - want[i]) <= 1e-5f * fmaxf(1, fabsf(want[i])),
                "%s[%zu] is %.9g, not %.9g", what, i, got[i], want[i]);
}

void check_corner(size_t instance, uint32_t corner, const float want[3]) {
    const pen_mesh *mesh = mesh_of(instance);
    const float *m = instance_at(instance)->desc.transform;
    const float *p = mesh->positions + 3 * (size_t)mesh->indices[corner];
    float world[3];
    for (int i = 0; i < 3; i++)
        world[i] = m[i] * p[0] + m[4 + i] * p[1] + m[8 + i] * p[2] + m[12 + i];
    char what[64];
    snprintf(what, sizeof what, "corner %u of instance %zu", corner, instance);
    check_floats(what, world, want, sizeof world);
}

void assert_is_triangle(void) {
    assert_int_equal(scene_info().triangle_count, 1);
    assert_corner(0, 0, 0, 0, 0);
    assert_corner(0, 1, 1, 0, 0);
    assert_corner(0, 2, 0, 1, 0);
}
