/* Reads a scene file and stages it. Every model that it names is the same small one. */
#include "scene_file.h"
#include "stage.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char model[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0,1,2]}],"
    "\"nodes\":[{\"mesh\":0},{\"name\":\"lamp\",\"translation\":[0,0,2],"
    "\"extensions\":{\"KHR_lights_punctual\":{\"light\":0}}},{\"camera\":0}],"
    "\"cameras\":[{\"type\":\"perspective\",\"perspective\":{\"yfov\":1,\"znear\":0.1}}],"
    "\"extensions\":{\"KHR_lights_punctual\":{\"lights\":[{\"type\":\"point\"}]}},"
    "\"materials\":[{\"name\":\"paint\"}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
    "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:application/octet-stream;base64,"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}";

static int read_model(void *user, const char *path, const void **bytes, size_t *size) {
    (void)user, (void)path;
    *bytes = model;
    *size = sizeof model - 1;
    return 0;
}

static void ignore(void *user, uint32_t level, const char *message) {
    (void)user, (void)level, (void)message;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    setup wanted;
    setup_init(&wanted);
    app_error error;
    if (scene_file_parse("folder/scene.json", (const char *)data, size, &wanted, &error)) {
        pen_load_desc hooks = {.struct_size = sizeof hooks, .read = read_model, .log = ignore};
        stage *shown = stage_create(&hooks, &error);
        render_options options;
        pen_camera_desc camera;
        if (shown && stage_load(shown, &wanted, &options, &error))
            stage_get_camera(shown, &options, &camera, &error);
        stage_destroy(shown);
    }
    setup_free(&wanted);
    return 0;
}
