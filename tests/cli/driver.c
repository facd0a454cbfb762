#include "driver.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

struct last_run last_run;

#define CUBE_DATA                                                                                  \
    "'buffers':[{'uri':'cube.bin','byteLength':212}],"                                             \
    "'bufferViews':[{'buffer':0,'byteLength':212}],"                                               \
    "'accessors':[{'bufferView':0,'componentType':5126,'count':8,'type':'VEC3',"                   \
    "'min':[-0.5,-0.5,-0.5],'max':[0.5,0.5,0.5]},"                                                 \
    "{'bufferView':0,'byteOffset':96,'componentType':5123,'count':36,'type':'SCALAR'},"            \
    "{'bufferView':0,'byteOffset':96,'componentType':5123,'count':6,'type':'SCALAR'},"             \
    "{'bufferView':0,'byteOffset':168,'componentType':5126,'count':2,'type':'SCALAR',"             \
    "'min':[0],'max':[1]},"                                                                        \
    "{'bufferView':0,'byteOffset':176,'componentType':5126,'count':2,'type':'VEC3'},"              \
    "{'bufferView':0,'byteOffset':200,'componentType':5126,'count':2,'type':'SCALAR'}]"

static const char floor_model[] =
    "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],"
    "'nodes':[{'mesh':0,'translation':[0,-0.5,0],'scale':[2,1,2]}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':2,'material':0}]}],"
    "'materials':[{'pbrMetallicRoughness':{'metallicFactor':0},"
    "'extensions':{'KHR_materials_specular':{'specularFactor':0}}}]," CUBE_DATA "}";

static const char stage_model[] =
    "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1,2,3]}],"
    "'nodes':[{'name':'cube','mesh':0},"
    "{'name':'slab','mesh':1,'translation':[0,-0.6,0],'scale':[3,0.2,3]},"
    "{'name':'front','camera':0,'translation':[0,0,5]},"
    "{'name':'bulb','translation':[1,3,2],'extensions':{'KHR_lights_punctual':{'light':0}}}],"
    "'cameras':[{'name':'front','type':'perspective','perspective':{'yfov':0.5,'znear':0.1}}],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':40}]},"
    "'KHR_materials_variants':{'variants':[{'name':'blue'}]}},"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1,'material':0,"
    "'extensions':{'KHR_materials_variants':{'mappings':[{'material':2,'variants':[0]}]}}}]},"
    "{'primitives':[{'attributes':{'POSITION':0},'indices':1,'material':1}]}],"
    "'materials':[{'name':'red','pbrMetallicRoughness':"
    "{'baseColorFactor':[0.8,0.1,0.1,1],'metallicFactor':0}},"
    "{'name':'grey','pbrMetallicRoughness':{'baseColorFactor':[0.5,0.5,0.5,1],'metallicFactor':0}},"
    "{'name':'blue','pbrMetallicRoughness':{'baseColorFactor':[0.1,0.1,0.8,1],'metallicFactor':0}}]"
    ","
    "'animations':[{'name':'slide','samplers':[{'input':3,'output':4},{'input':3,'output':5}],"
    "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}},"
    "{'sampler':1,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':"
    "{'pointer':'/extensions/KHR_lights_punctual/lights/0/intensity'}}}}]}]," CUBE_DATA "}";

static void put_model(const char *name, const char *single_quoted) {
    char *text = strdup(single_quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    put_text(name, text);
    free(text);
}

int enter_scratch(void **state) {
    (void)state;
    struct {
        float corners[8][3];
        uint16_t indices[36]; /* the top comes first */
        float times[2], places[2][3], candela[2], padding;
    } cube = {.indices = {2, 6, 7, 2, 7, 3, 0, 1, 5, 0, 5, 4, 4, 5, 7, 4, 7, 6,
                          0, 2, 3, 0, 3, 1, 1, 3, 7, 1, 7, 5, 0, 4, 6, 0, 6, 2},
              .times = {0, 1},
              .places = {{0, 0, 0}, {4, 0, 0}},
              .candela = {40, 10}};
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++)
            cube.corners[corner][axis] = corner >> axis & 1 ? 0.5f : -0.5f;
    put_bytes("cube.bin", &cube, sizeof cube);
    put_model("floor.gltf", floor_model);
    put_model("stage.gltf", stage_model);
    char path[8192];
    snprintf(path, sizeof path, "%s/bin:%s", TEST_BINARY_DIR, getenv("PATH"));
    return setenv("PATH", path, 1) || chdir(scratch_file("."));
}

static char *read_text(const char *path, size_t *size) {
    char *text = (char *)get_bytes(path, size);
    char *terminated = calloc(*size + 1, 1);
    memcpy(terminated, text, *size);
    free(text);
    return terminated;
}

int shell(const char *format, ...) {
    char typed[8192], line[sizeof typed + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(typed, sizeof typed, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "(%s\n) > .out 2> .err < /dev/null", typed);
    int status = system(line);
    size_t size;
    free(last_run.out);
    free(last_run.err);
    last_run.out = read_text(".out", &last_run.out_size);
    last_run.err = read_text(".err", &size);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void *read_npy(const char *path, const char *type, const char *shape, size_t count) {
    size_t size;
    char *bytes = read_text(path, &size);
    require(size > 10 && !memcmp(bytes, "\x93NUMPY\x01", 7), "%s is not an .npy file", path);
    size_t start = 10 + (uint8_t)bytes[8] + 256 * (size_t)(uint8_t)bytes[9];
    assert_int_equal(size, start + 4 * count);
    bytes[start - 1] = 0;
    assert_holds(bytes + 10, type);
    assert_holds(bytes + 10, shape);
    return memmove(bytes, bytes + start, 4 * count);
}

pen_json parse_json(const char *text) {
    static char *kept;
    static pen_json_document *document;
    pen_json_free(document);
    free(kept);
    kept = strdup(text);
    pen_json_error error;
    document = pen_json_parse(kept, strlen(kept), &error);
    require(document, "not JSON (%s): %s", error.message, text);
    return pen_json_root(document);
}

pen_json read_json(const char *path) {
    size_t size;
    char *text = read_text(path, &size);
    pen_json root = parse_json(text);
    free(text);
    return root;
}

double json_number(pen_json object, const char *key) {
    return pen_json_double(pen_json_get(object, key));
}

pen_json json_at(pen_json array, size_t index) {
    pen_json item = pen_json_first(array);
    while (index--)
        item = pen_json_next(item);
    return item;
}

outline find_outline(const void *rgba, int width, int height) {
    outline found = {.left = width, .right = -1, .top = height, .bottom = -1};
    for (int i = 0; i < width * height; i++) {
        const uint8_t *pixel = (const uint8_t *)rgba + 4 * i;
        int x = i % width, y = i / width;
        if (pixel[3] < 128)
            continue;
        found.left = x < found.left ? x : found.left;
        found.right = x > found.right ? x : found.right;
        found.top = y < found.top ? y : found.top;
        found.bottom = y;
        found.brightness += fmax(pixel[0], fmax(pixel[1], pixel[2]));
        found.area++;
    }
    found.brightness /= found.area ? found.area : 1;
    return found;
}

void put_textured(const char *folder, uint32_t color) {
    char path[256];
    snprintf(path, sizeof path, "%s/sign.obj", folder);
    put_text(path, "mtllib sign.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\n"
                   "vt 0 1\nf 1/1 2/2 3/3\n");
    snprintf(path, sizeof path, "%s/sign.mtl", folder);
    put_text(path, "newmtl paint\nmap_Kd sign.png\n");
    snprintf(path, sizeof path, "%s/sign.png", folder);
    put_png(path, 1, 1, &color);
}
