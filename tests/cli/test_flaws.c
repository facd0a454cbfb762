/* Flawed files and corners of glTF whose cure shows only in the picture. */
#include "driver.h"

#include <stdio.h>

enum { SIDE = 32, PIXELS = SIDE * SIDE };

/* Mesh 0 is a red square from -1 to 1 on XY, and mesh 1 a green one. Neither is lit. */
static void put_squares(const char *name, const char *more) {
    static const float data[] = {-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 1, 1, 1, 1};
    put_bytes("squares.bin", data, sizeof data);
    char text[2048];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'buffers':[{'uri':'squares.bin','byteLength':64}],"
             "'bufferViews':[{'buffer':0,'byteLength':64}],'accessors':["
             "{'bufferView':0,'type':'VEC3','componentType':5126,'count':4},"
             "{'bufferView':0,'byteOffset':48,'type':'SCALAR','componentType':5126,'count':1},"
             "{'bufferView':0,'byteOffset':52,'type':'VEC3','componentType':5126,'count':1}],"
             "'materials':["
             "{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]},'extensions':{'KHR_materials_"
             "unlit':{}}},"
             "{'pbrMetallicRoughness':{'baseColorFactor':[0,1,0,1]},'extensions':{'KHR_materials_"
             "unlit':{}}}],"
             "'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':0}]},"
             "{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':1}]}],%s}",
             more);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    put_text(name, text);
}

static int count_pixels(const char *arguments, uint32_t id) {
    assert_runs("penumbra render %s --size 32x32 --samples 1 -o out.png --ids ids.npy", arguments);
    uint32_t *ids = read_npy("ids.npy", "<u4", "(32, 32)", PIXELS);
    int count = 0;
    for (size_t i = 0; i < PIXELS; i++)
        count += ids[i] == id;
    free(ids);
    return count;
}

static void a_label_in_a_faces_plane_lies_on_it(void **state) {
    (void)state;
    put_squares("label.gltf", "'nodes':[{'children':[1,2],'rotation':[0.1,0.2,0.3,0.9274]},{'mesh':"
                              "0,'scale':[1.7,1.3,1]},"
                              "{'mesh':1,'translation':[0.1,0.2,0],'scale':[0.9,0.7,1]}]");
    put_squares("lifted.gltf", "'nodes':[{'children':[1,2],'rotation':[0.1,0.2,0.3,0.9274]},{'mesh'"
                               ":0,'scale':[1.7,1.3,1],'translation':[0,0,-0.01]},"
                               "{'mesh':1,'translation':[0.1,0.2,0],'scale':[0.9,0.7,1]}]");
    static const char *const eyes[] = {"0,0,5", "4,1,2", "-1,-3,4"};
    for (size_t i = 0; i < PEN_COUNT_OF(eyes); i++) {
        int counts[2];
        for (int lifted = 0; lifted < 2; lifted++) {
            char arguments[64];
            snprintf(arguments, sizeof arguments, "%s.gltf --eye %s --target 0,0,0",
                     lifted ? "lifted" : "label", eyes[i]);
            counts[lifted] = count_pixels(arguments, 2);
        }
        assert_true(counts[1] > 30);
        assert_int_equal(counts[0], counts[1]);
    }
}

static void a_model_that_is_hidden_at_rest_names_time(void **state) {
    (void)state;
    put_squares(
        "hidden.gltf",
        "'nodes':[{'mesh':0,'scale':[0,0,0]}],'animations':[{'samplers':[{'input':1,'output':2}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]");
    assert_int_equal(count_pixels("hidden.gltf", 1), 0);
    assert_holds(last_run.err, "--time");
    assert_true(count_pixels("hidden.gltf --time 1", 1) > PIXELS / 4);
}

/* The frame is 8 by 2 where the squares are, so the picture spans 8 by 8. */
static void all_of_a_cameras_frame_is_in_the_picture(void **state) {
    (void)state;
    put_squares("wide.gltf",
                "'nodes':[{'mesh':0,'translation':[3,0,0]},{'camera':0,'translation':[0,0,1]},"
                "{'camera':1,'translation':[0,0,1]}],'cameras':["
                "{'type':'perspective','perspective':{'yfov':1.5707963,'aspectRatio':4}},"
                "{'type':'orthographic','orthographic':{'xmag':4,'ymag':1}}]");
    assert_int_equal(count_pixels("wide.gltf --camera 0", 1), 8 * 8);
    assert_int_equal(count_pixels("wide.gltf --camera 1", 1), 8 * 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_label_in_a_faces_plane_lies_on_it),
                                       cmocka_unit_test(a_model_that_is_hidden_at_rest_names_time),
                                       cmocka_unit_test(all_of_a_cameras_frame_is_in_the_picture)};
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
