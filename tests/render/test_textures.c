/* texture.wgsl on the atlas that the host lays out, against filtering done by definition. */
#include "testing.h"

#include "device/webgpu/backend.h"
#include "render/pack/textures.h"

enum { LOOKUPS = 2048, GROUP = 64, LONGEST = 64 };

/* Adapters weigh texels with 8 bits, and may round the result to a byte. */
static const double FILTER_ERROR = 2.0 / 255;

typedef struct lookup {
    float uv[2], dx[2], dy[2];
    uint32_t texture, sampling;
} lookup;

static const char KERNEL[] =
    "#include \"lib/material/texture.wgsl\"\n"
    "struct Lookup { uv: vec2f, dx: vec2f, dy: vec2f, texture: u32, sampling: u32 }\n"
    "@bind var<storage, read> lookups: array<Lookup>;\n"
    "@bind var<storage, read_write> colors: array<vec4f>;\n"
    "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
    "    let at = lookups[id.x];\n"
    "    colors[id.x] = texture_sample(at.texture, at.sampling, at.uv, at.dx, at.dy);\n"
    "}\n";

typedef struct picture {
    int width, height;
    bool srgb;
    uint8_t texels[LONGEST * LONGEST][4];
} picture;

static struct {
    pen_device gpu;
    pen_textures textures;
    pen_scene *scene;
    uint64_t seed;
    lookup lookups[LOOKUPS];
    float colors[LOOKUPS][4];
    int warnings;
} the;

static float between(double low, double high) {
    return (float)random_between(&the.seed, low, high);
}

static uint64_t upload(void) {
    uint64_t before = the.gpu.uploaded_bytes;
    assert_ok(pen_textures_sync(&the.textures, &the.gpu, the.scene));
    return the.gpu.uploaded_bytes - before;
}

static void look_up(void) {
    upload();
    pen_device_buffer(&the.gpu, "lookups", sizeof the.lookups);
    pen_device_buffer(&the.gpu, "colors", sizeof the.colors);
    pen_device_write(&the.gpu, "lookups", 0, the.lookups, sizeof the.lookups);
    pen_device_dispatch(&the.gpu, KERNEL, 0, NULL, LOOKUPS / GROUP, 1);
    assert_ok(pen_device_read(&the.gpu, "colors", the.colors, sizeof the.colors));
}

static picture noise(int width, int height, bool srgb) {
    picture out = {.width = width, .height = height, .srgb = srgb};
    for (int i = 0; i < 4 * width * height; i++)
        out.texels[i / 4][i % 4] = (uint8_t)between(0, 255.9);
    return out;
}

static pen_texture_desc desc_of(const picture *image) {
    return (pen_texture_desc){.struct_size = sizeof(pen_texture_desc),
                              .width = (uint32_t)image->width,
                              .height = (uint32_t)image->height,
                              .flags = image->srgb ? PEN_TEXTURE_SRGB : 0,
                              .pixels = image->texels};
}

static void use_in_a_material(pen_texture_id texture) {
    pen_material_id material;
    assert_ok(pen_scene_add_material(the.scene, &(pen_material_desc)PEN_MATERIAL_DESC_INIT, NULL,
                                     &material));
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = texture;
    assert_ok(pen_scene_set_material_map(the.scene, material, PEN_MAP_BASE_COLOR, &map));
}

static pen_texture_id add(const picture *image) {
    pen_texture_desc desc = desc_of(image);
    pen_texture_id id;
    assert_ok(pen_scene_add_texture(the.scene, &desc, &id));
    use_in_a_material(id);
    return id;
}

/* ---- The reference ---- */

static int wrapped(int index, int size, uint32_t wrap) {
    int folded = (index % (2 * size) + 2 * size) % (2 * size);
    if (wrap == PEN_WRAP_CLAMP)
        return index < 0 ? 0 : PEN_MIN(index, size - 1);
    return wrap == PEN_WRAP_MIRROR && folded >= size ? 2 * size - 1 - folded : folded % size;
}

static double texel(const picture *image, uint32_t sampling, int x, int y, int channel) {
    x = wrapped(x, image->width, sampling & 3);
    y = wrapped(y, image->height, sampling >> 2 & 3);
    double value = image->texels[y * image->width + x][channel] / 255.0;
    if (!image->srgb || channel == 3)
        return value;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double overlap(int fine, int fine_size, int coarse, int coarse_size) {
    double low = fmax((double)fine / fine_size, (double)coarse / coarse_size);
    double high = fmin((fine + 1.0) / fine_size, (coarse + 1.0) / coarse_size);
    return fmax(high - low, 0) * coarse_size;
}

static picture halved(const picture *image) {
    picture out = {PEN_MAX(image->width / 2, 1), PEN_MAX(image->height / 2, 1), image->srgb, {{0}}};
    for (int i = 0; i < 4 * out.width * out.height; i++) {
        int x = i / 4 % out.width, y = i / 4 / out.width, channel = i % 4;
        double mean = 0;
        for (int v = 2 * y; v < 2 * y + 3; v++)
            for (int u = 2 * x; u < 2 * x + 3; u++)
                mean += overlap(u, image->width, x, out.width) *
                        overlap(v, image->height, y, out.height) * texel(image, 0, u, v, channel);
        if (image->srgb && channel < 3)
            mean = mean <= 0.0031308 ? 12.92 * mean : 1.055 * pow(mean, 1 / 2.4) - 0.055;
        out.texels[i / 4][channel] = (uint8_t)(255 * mean + 0.5001);
    }
    return out;
}

static double bilinear(const picture *image, const lookup *at, int channel) {
    double x = at->uv[0] * (double)image->width - 0.5, y = at->uv[1] * (double)image->height - 0.5;
    double sum = 0;
    for (int v = (int)floor(y); v < floor(y) + 2; v++)
        for (int u = (int)floor(x); u < floor(x) + 2; u++)
            sum +=
                (1 - fabs(x - u)) * (1 - fabs(y - v)) * texel(image, at->sampling, u, v, channel);
    return sum;
}

static void assert_trilinear(const picture *image, uint32_t index, uint32_t filter,
                             bool has_levels) {
    static picture levels[8];
    levels[0] = *image;
    int last = 0;
    for (; has_levels && levels[last].width * levels[last].height > 1; last++)
        levels[last + 1] = halved(&levels[last]);
    for (uint32_t i = 0; i < LOOKUPS; i++) {
        float reach = i % 4 ? exp2f(between(-7, 1)) : 0;
        the.lookups[i] = (lookup){{between(-2, 3), between(-2, 3)},
                                  {between(-reach, reach), between(-reach, reach)},
                                  {between(-reach, reach), between(-reach, reach)},
                                  index,
                                  i % 3 | i / 3 % 3 << 2 | filter << 4};
    }
    look_up();
    for (size_t i = 0; i < LOOKUPS; i++) {
        const lookup *at = &the.lookups[i];
        double width = image->width, height = image->height;
        double longer = fmax(hypot(at->dx[0] * width, at->dx[1] * height),
                             hypot(at->dy[0] * width, at->dy[1] * height));
        double detail = fmin(log2(fmax(longer, 1)), last), blend = detail - floor(detail);
        for (int channel = 0; channel < 4; channel++)
            assert_near(the.colors[i][channel],
                        (1 - blend) * bilinear(&levels[(int)detail], at, channel) +
                            blend * bilinear(&levels[(int)ceil(detail)], at, channel),
                        FILTER_ERROR);
    }
}

/* ---- Tests ---- */

static int new_scene(void **state) {
    (void)state;
    pen_scene_destroy(the.scene);
    the.seed = 1;
    the.warnings = 0;
    return (int)pen_scene_create(&the.scene);
}

static void trilinear_at_every_wrap_size_and_encoding(void **state) {
    (void)state;
    static picture images[12];
    const int sizes[][2] = {{64, 64}, {37, 21}, {1, 1}, {1, 9}, {48, 2}, {3, 3}};
    for (size_t i = 0; i < PEN_COUNT_OF(images); i++) {
        images[i] = noise(sizes[i / 2][0], sizes[i / 2][1], i % 2);
        add(&images[i]);
    }
    for (uint32_t i = 0; i < PEN_COUNT_OF(images); i++)
        assert_trilinear(&images[i], i, PEN_FILTER_ISOTROPIC, true);
    assert_trilinear(&images[2], 2, PEN_FILTER_NO_MIPMAPS, false);
}

static void nearest_magnifies_without_blending(void **state) {
    (void)state;
    picture image = noise(7, 5, false);
    add(&image);
    for (uint32_t i = 0; i < LOOKUPS; i++)
        the.lookups[i] = (lookup){{(floorf(between(-20, 20)) + between(0.01, 0.99)) / 7,
                                   (floorf(between(-20, 20)) + between(0.01, 0.99)) / 5},
                                  {0.05f, 0},
                                  {0, 0.1f},
                                  0,
                                  i % 3 | i / 3 % 3 << 2 | PEN_FILTER_NEAREST << 4};
    look_up();
    for (size_t i = 0; i < LOOKUPS; i++) {
        const lookup *at = &the.lookups[i];
        assert_near(
            the.colors[i][1],
            texel(&image, at->sampling, (int)floorf(7 * at->uv[0]), (int)floorf(5 * at->uv[1]), 1),
            1e-4);
    }
}

/* Texels 0 and 1 meet at u = 1/8, and level 1 is their mean. */
static void minifying_has_its_own_filter(void **state) {
    (void)state;
    picture stripes = {.width = 8, .height = 8};
    for (size_t i = 0; i < 64; i++)
        stripes.texels[i][0] = i % 2 ? 255 : 0;
    add(&stripes);
    const struct {
        uint32_t filter;
        float texels_a_pixel, red;
    } cases[] = {{PEN_FILTER_NO_MIPMAPS | PEN_FILTER_NEAREST, 4, 0.75f},
                 {PEN_FILTER_NO_MIPMAPS | PEN_FILTER_NEAREST, 0.5f, 1},
                 {PEN_FILTER_NO_MIPMAPS | PEN_FILTER_MINIFY_NEAREST, 4, 1},
                 {PEN_FILTER_NO_MIPMAPS | PEN_FILTER_MINIFY_NEAREST, 0.5f, 0.75f},
                 {PEN_FILTER_MINIFY_NEAREST, (float)M_SQRT2, 0.75f},
                 {PEN_FILTER_NEAREST_MIPMAP, 1.3f, 0.75f},
                 {PEN_FILTER_NEAREST_MIPMAP, 1.5f, 0.5f}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        float step = cases[i].texels_a_pixel / 8;
        the.lookups[i] = (lookup){{1.25f / 8, 0.5f}, {step, 0}, {0, step}, 0, cases[i].filter << 4};
    }
    look_up();
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++)
        assert_near(the.colors[i][0], cases[i].red, FILTER_ERROR);
}

/* Stripes a texel wide run along v. Their light is 0.5, though their bytes' mean shows as 0.21. */
static void a_long_footprint_blurs_only_along_itself(void **state) {
    (void)state;
    picture stripes = {.width = 64, .height = 64, .srgb = true};
    for (size_t i = 0; i < PEN_COUNT_OF(stripes.texels); i++)
        stripes.texels[i][0] = i % 2 ? 255 : 0;
    add(&stripes);
    const float step = 1.0f / 64, white = 5.5f * step;
    the.lookups[0] = (lookup){{white, 0.3f}, {step, 0}, {0, 8 * step}, 0, 0};
    the.lookups[1] =
        (lookup){{white, 0.3f}, {step, 0}, {0, 8 * step}, 0, PEN_FILTER_ISOTROPIC << 4};
    the.lookups[2] = (lookup){{white, 0.3f}, {8 * step, 0}, {0, step}, 0, 0};
    the.lookups[3] = (lookup){{white, 0.3f}, {INFINITY, 0}, {0, 1e30f}, 0, 0};
    look_up();
    assert_near(the.colors[0][0], 1, FILTER_ERROR);
    assert_near(the.colors[1][0], 0.5, FILTER_ERROR);
    assert_near(the.colors[2][0], 0.5, FILTER_ERROR);
    assert_near(the.colors[3][0], 0.5, 0.5);
}

/* It is halved by several threads, and uploaded in bands. Red and green tell 16 x 16 blocks apart.
 */
static void a_large_texture_arrives_whole(void **state) {
    (void)state;
    enum { SIDE = 2048, BLOCKS = SIDE / 16 };
    uint8_t(*texels)[4] = calloc((size_t)SIDE * SIDE, sizeof *texels);
    require(texels, "out of memory");
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        texels[i][0] = (uint8_t)(i % SIDE / 16);
        texels[i][1] = (uint8_t)(i / SIDE / 16);
    }
    pen_texture_desc desc = {
        .struct_size = sizeof desc, .width = SIDE, .height = SIDE, .pixels = texels};
    pen_texture_id id;
    assert_ok(pen_scene_add_texture(the.scene, &desc, &id));
    free(texels);
    use_in_a_material(id);
    for (uint32_t i = 0; i < LOOKUPS; i++)
        the.lookups[i] =
            (lookup){{((float)(i % 127) + 0.5f) / BLOCKS, ((float)(i % BLOCKS) + 0.5f) / BLOCKS},
                     {(float)(1 << i % 5) / SIDE, 0},
                     {0},
                     0,
                     PEN_FILTER_ISOTROPIC << 4};
    look_up();
    for (size_t i = 0; i < LOOKUPS; i++) {
        assert_near(255 * the.colors[i][0], i % 127, 0.25);
        assert_near(255 * the.colors[i][1], i % BLOCKS, 0.25);
    }
}

static void only_changes_are_uploaded(void **state) {
    (void)state;
    picture large = noise(64, 64, false), small = noise(8, 8, true);
    pen_texture_desc desc = desc_of(&large);
    pen_texture_id unused;
    assert_ok(pen_scene_add_texture(the.scene, &desc, &unused));
    add(&large);
    pen_texture_id changing = add(&small);
    uint64_t everything = upload();
    assert_int_equal(upload(), 0);

    small = noise(8, 8, true);
    desc = desc_of(&small);
    assert_ok(pen_scene_set_texture(the.scene, changing, &desc));
    assert_in_range(upload(), 1, everything - sizeof large.texels);
    assert_trilinear(&small, 2, PEN_FILTER_ISOTROPIC, true);

    assert_ok(pen_scene_remove_texture(the.scene, unused));
    assert_trilinear(&small, 0, PEN_FILTER_ISOTROPIC, true);
    assert_trilinear(&large, 1, PEN_FILTER_ISOTROPIC, true);
}

static void too_large_a_texture_is_reduced_with_a_warning(void **state) {
    (void)state;
    static picture images[4];
    for (size_t i = 0; i < PEN_COUNT_OF(images); i++) {
        images[i] = noise(i ? 30 : 64, i ? 30 : 64, i % 2);
        add(&images[i]);
    }
    pen_atlas_entry entries[2] = {{.width = 64, .height = 64, .level_count = 7},
                                  {.width = 16, .height = 16, .level_count = 5}};
    pen_atlas atlas = {.entries = entries, .count = 2};
    assert_ok(pen_atlas_lay_out(&atlas, (pen_atlas_limits){4096, 1, 4000}));
    assert_int_equal(entries[0].first_level, 1);
    assert_int_equal(entries[1].first_level, 0);
    assert_fails(pen_atlas_lay_out(&atlas, (pen_atlas_limits){4096, 1, 9}), PEN_ERROR_LIMIT,
                 "textures");

    pen_device_limits limits = the.gpu.limits;
    the.gpu.limits.texture_size = 64;
    upload();
    the.gpu.limits = limits;
    assert_int_equal(the.warnings, 1);
    assert_true(pen_device_find(&the.gpu, "atlas")->shape.layers > 1);
    images[0] = halved(&images[0]);
    for (uint32_t i = 0; i < PEN_COUNT_OF(images); i++)
        assert_trilinear(&images[i], i, PEN_FILTER_ISOTROPIC, true);
}

static void a_device_texture_brings_its_own_levels(void **state) {
    (void)state;
    picture image = noise(12, 7, false), level = image;
    pen_device *host;
    assert_ok(pen_device_for_host(&the.gpu, &host));
    pen_device_texture(host, "hosts",
                       (pen_texture_shape){PEN_TEXEL_RGBA8_UNORM, 12, 7, .levels = 4});
    for (uint32_t i = 0; i < 4; i++, level = halved(&level))
        pen_device_write_texture(host, "hosts", i, (pen_texel_place){0, 0, 0},
                                 (uint32_t)level.width, (uint32_t)level.height, level.texels);
    pen_texture_id id;
    assert_ok(pen_scene_add_device_texture(the.scene, pen_webgpu_handles_of(host).device,
                                           pen_device_find(host, "hosts")->handle, &id));
    pen_device_drop(host, "hosts");
    use_in_a_material(id);
    assert_trilinear(&image, 0, PEN_FILTER_ISOTROPIC, true);

    pen_device other = {0};
    pen_textures others = {0};
    assert_ok(pen_device_open_begin(&other, NULL, false));
    assert_ok(pen_device_open_poll(&other));
    assert_fails(pen_textures_sync(&others, &other, the.scene), PEN_ERROR_INVALID_ARGUMENT,
                 "device");
    pen_textures_release(&others);
    pen_device_close(&other);
}

static void count_warning(void *user, uint32_t level, const char *message) {
    (void)user;
    the.warnings += level == PEN_LOG_WARNING && strstr(message, "from 64x64 to 32x32");
}

static int open_gpu(void **state) {
    (void)state;
    the.gpu.logger.log = count_warning;
    return pen_device_open_begin(&the.gpu, NULL, false) || pen_device_open_poll(&the.gpu);
}

static int close_gpu(void **state) {
    (void)state;
    pen_scene_destroy(the.scene);
    pen_textures_release(&the.textures);
    pen_device_close(&the.gpu);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(trilinear_at_every_wrap_size_and_encoding, new_scene),
        cmocka_unit_test_setup(nearest_magnifies_without_blending, new_scene),
        cmocka_unit_test_setup(minifying_has_its_own_filter, new_scene),
        cmocka_unit_test_setup(a_long_footprint_blurs_only_along_itself, new_scene),
        cmocka_unit_test_setup(a_large_texture_arrives_whole, new_scene),
        cmocka_unit_test_setup(only_changes_are_uploaded, new_scene),
        cmocka_unit_test_setup(too_large_a_texture_is_reduced_with_a_warning, new_scene),
        cmocka_unit_test_setup(a_device_texture_brings_its_own_levels, new_scene),
    };
    return cmocka_run_group_tests(tests, open_gpu, close_gpu);
}
