/* Images are written by the codec libraries' own encoders, or byte by byte from the format. */
#include "image_files.h"

#include <libdeflate.h>
#include <spng.h>
#include <stdio.h>
#include <turbojpeg.h>
#include <webp/encode.h>

typedef struct png_form {
    struct spng_ihdr header;
    int filters; /* SPNG_FILTER_CHOICE_*, or 0 */
    struct spng_trns *transparent;
} png_form;

static uint8_t *encode_png(png_form form, const void *samples, size_t samples_size, size_t *size) {
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder, &form.header);
    spng_set_gama(encoder, 1); /* which is to be ignored */
    if (form.filters)
        spng_set_option(encoder, SPNG_FILTER_CHOICE, form.filters);
    if (form.header.color_type == SPNG_COLOR_TYPE_INDEXED)
        spng_set_plte(encoder, &(struct spng_plte){2, {{10, 20, 30, 0}, {40, 50, 60, 0}}});
    if (form.transparent)
        spng_set_trns(encoder, form.transparent);
    int error =
        spng_encode_image(encoder, samples, samples_size, SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE);
    require(!error, "%s", spng_strerror(error));
    uint8_t *png = spng_get_png_buffer(encoder, size, &error);
    spng_ctx_free(encoder);
    return png;
}

static void every_kind_of_png(void **state) {
    (void)state;
    struct spng_trns first_entry = {.n_type3_entries = 1, .type3_alpha = {0x80}};
    struct spng_trns one_color = {.red = 1, .green = 2, .blue = 3};
    const struct {
        uint8_t type, depth;
        size_t size;
        const char *samples;
        struct spng_trns *transparent;
        uint32_t expected[2];
    } cases[] = {
        {0, 1, 1, "\x40", NULL, {0x000000ff, 0xffffffff}},
        {0, 4, 1, "\x3c", NULL, {0x333333ff, 0xccccccff}},
        {0, 8, 2, "\x10\x80", NULL, {0x101010ff, 0x808080ff}},
        {0, 16, 4, "\x10\x20\x80\x70", NULL, {0x101010ff, 0x808080ff}},
        {4, 8, 4, "\x10\x20\x30\x40", NULL, {0x10101020, 0x30303040}},
        {4, 16, 8, "\x10\x11\x20\x21\x30\x31\x40\x41", NULL, {0x10101020, 0x30303040}},
        {3, 1, 1, "\x80", NULL, {0x28323cff, 0x0a141eff}},
        {3, 8, 2, "\0\1", &first_entry, {0x0a141e80, 0x28323cff}},
        {2, 8, 6, "\1\2\3\4\5\6", &one_color, {0x01020300, 0x040506ff}},
        {2, 16, 12, "\1\0\2\0\3\0\4\0\5\0\6\0", NULL, {0x010203ff, 0x040506ff}},
        {6, 16, 16, "\1\0\2\0\3\0\4\0\5\0\6\0\7\0\x08\0", NULL, {0x01020304, 0x05060708}},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        png_form form = {.header = {.width = 2,
                                    .height = 1,
                                    .bit_depth = cases[i].depth,
                                    .color_type = cases[i].type},
                         .transparent = cases[i].transparent};
        size_t size;
        uint8_t *png = encode_png(form, cases[i].samples, cases[i].size, &size);
        assert_ok(load_image(png, size));
        assert_int_equal(texel_at(last_image, 0), cases[i].expected[0]);
        assert_int_equal(texel_at(last_image, 1), cases[i].expected[1]);
        free(png);
    }
}

static void every_png_filter_and_interlacing(void **state) {
    (void)state;
    enum { SIDE = 61, COUNT = SIDE * SIDE };
    static uint8_t samples[COUNT * 4];
    uint64_t seed = 2;
    for (size_t i = 0; i < sizeof samples; i++) /* few levels at first, so that predictors tie */
        samples[i] = (uint8_t)random_between(&seed, 0, i < COUNT ? 4 : 256);
    for (size_t channels = 3; channels <= 4; channels++)
        for (int filter = 0; filter <= 5; filter++) {
            png_form form = {.header = {.width = SIDE,
                                        .height = SIDE,
                                        .bit_depth = 8,
                                        .color_type = channels == 3 ? 2 : 6,
                                        .interlace_method = filter == 5},
                             .filters = SPNG_FILTER_CHOICE_NONE << filter % 5};
            size_t size;
            uint8_t *png = encode_png(form, samples, COUNT * channels, &size);
            assert_ok(load_image(png, size));
            for (size_t i = 0; i < COUNT * 4; i++)
                assert_int_equal(((uint8_t *)last_image->pixels)[i],
                                 i % 4 < channels ? samples[i / 4 * channels + i % 4] : 255);
            if (filter == 4)
                assert_truncations_fail(png, size - 30);
            free(png);
        }
}

static void every_kind_of_jpeg(void **state) {
    (void)state;
    const struct {
        int format, subsampling, flags;
        uint8_t pixel[4], expected[3];
    } cases[] = {
        {TJPF_RGBX, TJSAMP_444, 0, {200, 100, 50}, {200, 100, 50}},
        {TJPF_RGBX, TJSAMP_420, TJFLAG_PROGRESSIVE, {200, 100, 50}, {200, 100, 50}},
        {TJPF_RGBX, TJSAMP_GRAY, 0, {90, 90, 90}, {90, 90, 90}},
        {TJPF_CMYK, TJSAMP_444, 0, {255, 128, 0, 200}, {200, 100, 0}},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        uint8_t pixels[20 * 20][4], *jpeg = NULL;
        for (size_t p = 0; p < PEN_COUNT_OF(pixels); p++)
            memcpy(pixels[p], cases[i].pixel, 4);
        unsigned long size = 0;
        tjhandle encoder = tjInitCompress();
        assert_int_equal(tjCompress2(encoder, pixels[0], 20, 0, 20, cases[i].format, &jpeg, &size,
                                     cases[i].subsampling, 100, cases[i].flags),
                         0);
        for (size_t cut = 0; cut <= 2; cut += 2) { /* some cameras write no end marker */
            assert_ok(load_image(jpeg, size - cut));
            for (size_t at = 0; at < sizeof pixels; at++)
                assert_near(((uint8_t *)last_image->pixels)[at],
                            at % 4 == 3 ? 255 : cases[i].expected[at % 4], 2);
        }
        assert_truncations_fail(jpeg, size - 8);
        tjFree(jpeg);
        tjDestroy(encoder);
    }
}

static void webp_with_alpha(void **state) {
    (void)state;
    const uint8_t pixels[] = {1, 2, 3, 255, 200, 100, 50, 128};
    uint8_t *webp;
    size_t size = WebPEncodeLosslessRGBA(pixels, 2, 1, 8, &webp);
    assert_ok(load_image(webp, size));
    assert_memory_equal(last_image->pixels, pixels, sizeof pixels);
    assert_truncations_fail(webp, size - 8);
    WebPFree(webp);
}

#define TGA(type, bits, order) "\0\0" type "\0\0\0\0\0\0\0\0\0\1\0\2\0" bits order
#define BMP(height)                                                                                \
    "BM\x3e\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0" height                                      \
    "\1\0\x18\0\0\0\0\0\x08\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

static void tga_and_bmp_either_way_up(void **state) {
    (void)state;
    const struct {
        const char *bytes;
        size_t size, padding;
    } cases[] = {
        {BYTES(TGA("\2", "\x18", "\0") "\6\5\4\3\2\1"), 0},
        {BYTES(TGA("\2", "\x18", "\x20") "\3\2\1\6\5\4"), 0},
        {BYTES(TGA("\x0a", "\x18", "\x20") "\x80\3\2\1\0\6\5\4"), 0},
        {BYTES(TGA("\2", "\x20", "\x20") "\3\2\1\0\6\5\4\0"), 0}, /* a blank alpha is none */
        {BYTES(BMP("\2\0\0\0") "\6\5\4\0\3\2\1\0"), 1},
        {BYTES(BMP("\xfe\xff\xff\xff") "\3\2\1\0\6\5\4\0"), 1},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        assert_ok(load_image(cases[i].bytes, cases[i].size));
        assert_int_equal(texel_at(last_image, 0), 0x010203ff);
        assert_int_equal(texel_at(last_image, 1), 0x040506ff);
        assert_truncations_fail(cases[i].bytes, cases[i].size - cases[i].padding);
    }
}

static void a_png_may_have_any_ancillary_chunks(void **state) {
    (void)state;
    enum { HEADER_END = 33, CHUNKS = 3000 };
    static const char text[] = "\0\0\0\3tEXtk\0v\xcb\x04\xf3\x90", bad[] = "\0\0\0\1zTXt\0????";
    size_t size;
    png_form form = {.header = {.width = 2, .height = 1, .bit_depth = 8}};
    uint8_t *png = encode_png(form, "\x10\x80", 2, &size);
    static uint8_t stuffed[CHUNKS * sizeof text + 200];
    uint8_t *out = mempcpy(stuffed, png, HEADER_END);
    for (int i = 0; i < CHUNKS; i++)
        out = mempcpy(out, BYTES(text));
    out = mempcpy(mempcpy(out, BYTES(bad)), png + HEADER_END, size - HEADER_END);
    assert_ok(load_image(stuffed, (size_t)(out - stuffed)));
    assert_int_equal(texel_at(last_image, 1), 0x808080ff);
    free(png);
}

static void colours_past_a_palette_are_black(void **state) {
    (void)state;
    uint8_t bmp[58 + 256] = "BM\0\0\0\0\0\0\0\0\x3a\0\0\0\x28\0\0\0\0\1\0\0\1\0\0\0\1\0\x08";
    memcpy(bmp + 54, (uint8_t[]){3, 2, 1}, 3);
    for (int i = 0; i < 256; i++)
        bmp[58 + i] = (uint8_t)i;
    assert_ok(load_image(bmp, sizeof bmp));
    for (size_t i = 0; i < 256; i++)
        assert_int_equal(texel_at(last_image, i), i ? 0x000000ff : 0x010203ff);
}

static void an_os2_bmp_has_all_its_colours(void **state) {
    (void)state;
    static const char bmp[] = "BM\0\0\0\0\0\0\0\0\x20\0\0\0\x0c\0\0\0\2\0\1\0\1\0\1\0"
                              "\3\2\1\6\5\4\x40\0\0\0";
    assert_ok(load_image(BYTES(bmp)));
    assert_int_equal(texel_at(last_image, 0), 0x010203ff);
    assert_int_equal(texel_at(last_image, 1), 0x040506ff);
}

static pen_result load_png_claiming(uint32_t width, uint32_t height) {
    size_t size;
    uint8_t *png = get_bytes(put_png("a.png", 1, 1, &(uint32_t){0}), &size);
    for (int i = 0; i < 4; i++) {
        png[16 + i] = (uint8_t)(width >> (24 - 8 * i));
        png[20 + i] = (uint8_t)(height >> (24 - 8 * i));
    }
    for (int i = 0; i < 4; i++)
        png[29 + i] = (uint8_t)(libdeflate_crc32(0, png + 12, 17) >> (24 - 8 * i));
    pen_result result = load_image(png, size);
    free(png);
    return result;
}

static void huge_and_lying_headers_are_refused(void **state) {
    (void)state;
    assert_fails(load_png_claiming(65537, 1), PEN_ERROR_LIMIT, "65537x1 pixels is past the limit");
    assert_fails(load_png_claiming(60000, 60000), PEN_ERROR_LIMIT, "image.gif: a PNG image");
    assert_fails(load_png_claiming(16000, 16000), PEN_ERROR_BAD_FILE, "too soon for 16000x16000");
    assert_fails(load_image(BYTES("#?RADIANCE\n\n-Y 99999999999 +X 2\n")), PEN_ERROR_LIMIT,
                 "limit");
    assert_fails(load_image(BYTES("\0\0\2\0\0\0\0\0\0\0\0\0\0\x30\0\x30\x18\0")),
                 PEN_ERROR_BAD_FILE, "too soon");
}

static void other_formats_are_named(void **state) {
    (void)state;
    assert_fails(load_image(BYTES("DDS |\0\0\0")), PEN_ERROR_UNSUPPORTED, "a DDS texture");
    assert_fails(load_image(BYTES("\xabKTX 11\xbb")), PEN_ERROR_UNSUPPORTED, "convert it to PNG");
    assert_fails(load_image(BYTES("hello")), PEN_ERROR_BAD_FILE, "not a PNG, JPEG");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png),
        cmocka_unit_test(every_png_filter_and_interlacing),
        cmocka_unit_test(every_kind_of_jpeg),
        cmocka_unit_test(webp_with_alpha),
        cmocka_unit_test(tga_and_bmp_either_way_up),
        cmocka_unit_test(a_png_may_have_any_ancillary_chunks),
        cmocka_unit_test(colours_past_a_palette_are_black),
        cmocka_unit_test(an_os2_bmp_has_all_its_colours),
        cmocka_unit_test(huge_and_lying_headers_are_refused),
        cmocka_unit_test(other_formats_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
