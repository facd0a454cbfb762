/* What users stored and scripted with 0.1.0 goes on working. Each picture in this folder is what
 * that release drew of the scene file beside it. tests/abi holds its headers to their word, and
 * tests/example runs its example programs. */
#include "driver.h"

#include <stdio.h>

#define HERE TEST_SOURCE_DIR "/tests/first_release/"

enum { BYTES = 48 * 32 * 4 };

static double psnr_against(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, HERE "%s.png", name);
    pen_scene *scene;
    pen_texture_id id;
    pen_texture_desc old = PEN_TEXTURE_DESC_INIT;
    assert_ok(pen_scene_create(&scene));
    assert_ok(pen_scene_load_texture(scene, path, 0, NULL, &id));
    assert_ok(pen_scene_get_texture(scene, id, &old));
    assert_int_equal(last_run.out_size, BYTES);
    double sum = 0;
    for (int i = 0; i < BYTES; i++)
        sum += pow(((const uint8_t *)old.pixels)[i] - (uint8_t)last_run.out[i], 2);
    pen_scene_destroy(scene);
    return 10 * log10(255.0 * 255 * (BYTES * 0.75) / sum);
}

static void scene_files_keep_their_look(void **state) {
    (void)state;
    /* The traced picture has noise, and another denoiser. */
    static const struct {
        const char *name;
        double least;
    } cases[] = {{"plain", 50}, {"edited", 50}, {"traced", 35}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_runs("penumbra render '%s%s.json' -o -", HERE, cases[i].name);
        const double psnr = psnr_against(cases[i].name);
        require(psnr > cases[i].least, "%s: %.1f dB", cases[i].name, psnr);
    }
}

static void the_changelogs_flags_give_the_old_look(void **state) {
    (void)state;
    assert_runs("penumbra render '%stable.obj' --size 48x32 -o -", HERE);
    assert_true(psnr_against("plain") < 40);
    assert_runs("penumbra render '%stable.obj' --size 48x32 -o - "
                "--shadows lights --exposure meter --framing all",
                HERE);
    assert_true(psnr_against("plain") > 50);
}

/* As its README and manual have them, each with a file that it must leave. They only get a size. */
static void documented_commands_run_unchanged(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"render model.glb -o traced.png --shadows all --ground", "traced.png"},
        {"render model.glb -o turn_%03d.png --turntable 36 --size 512x512", "turn_035.png"},
        {"render chair.glb -o chair.png", "chair.png"},
        {"render chair.glb --size 512x512 --background transparent --ground -o thumbnail.png",
         "thumbnail.png"},
        {"render chair.glb --env loft.hdr --shadows all --samples 32 -o traced.png", "traced.png"},
        {"render chair.glb --env none --light 'spot position=0,3,2 outer=24 radius=0.1' -o "
         "spot.png",
         "spot.png"},
        {"render chair.glb --animation slide --frames all --fps 24 --size 640x480 -o - > fox.raw",
         "fox.raw"},
        {"render chair.glb -o rgb.png --depth depth.npy --normals normals.npy --ids ids.npy "
         "--camera-json camera.json",
         "camera.json"},
        {"batch jobs.jsonl --size 512x512 --make-folders > results.jsonl", "out/chair.png"},
        {"lab lights --set mode=spot --set time=2 -o spot.png", "spot.png"},
        {"lab ggx --set roughness=0.2 --set metallic=1 -o metal.png", "metal.png"}};
    put_text("loft.hdr",
             "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x82");
    put_text("jobs.jsonl", "{\"input\": \"chair.glb\", \"output\": \"out/chair.png\"}\n");
    assert_runs("cp stage.gltf model.glb && cp stage.gltf chair.glb");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_runs("rm -f %s; penumbra %s --size 8x8 && test -s %s", cases[i][1], cases[i][0],
                    cases[i][1]);
        assert_null(strstr(last_run.err, "warning"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scene_files_keep_their_look),
        cmocka_unit_test(the_changelogs_flags_give_the_old_look),
        cmocka_unit_test(documented_commands_run_unchanged),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
