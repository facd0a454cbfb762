/* Draws with one renderer that a program's tests share, and compares pictures. */
#ifndef TESTING_COMPARING_H
#define TESTING_COMPARING_H

#include "reference.h"
#include "scenes.h"

/* cmocka's setup and teardown of the group. The teardown frees every picture. */
int open_renderer(void **state);
int close_renderer(void **state);
/* PENUMBRA_TEST_FILTER picks tests by a pattern, such as "*spot*". */
#define run_with_renderer(tests)                                                                   \
    (cmocka_set_test_filter(getenv("PENUMBRA_TEST_FILTER")),                                       \
     cmocka_run_group_tests(tests, open_renderer, close_renderer))

pen_renderer *shared_renderer(void);
pen_frame_stats last_stats(void);

/* Scene-linear RGBA. */
typedef struct picture {
    uint32_t width, height;
    size_t count;
    float (*pixels)[4];
} picture;

picture blank_picture(uint32_t width, uint32_t height);
pen_image_desc image_of(picture target);
vector color_at(picture drawn, uint32_t x, uint32_t y);
/* Over the pixels and the three colours. */
double mean_of(picture drawn);

/* One sample a pixel, with shadows or without. */
pen_render_desc shadowed(uint32_t width, uint32_t height);
pen_render_desc shadowless(uint32_t width, uint32_t height);

/* Fails if any value is not finite. */
picture draw(const pen_scene *scene, pen_camera_desc camera, pen_render_desc desc);
picture draw_reference(const pen_scene *scene, pen_camera_desc camera, pen_render_desc desc);

/* A pixel agrees if each channel is within `tolerance` of the wanted value plus a tenth of the
 * picture's mean. `share` of them must, and the wanted picture may not be black. On failure, both
 * are saved as tests/failed_NAME_{got,wanted}.png in the build folder. */
void require_alike(const char *name, picture got, picture wanted, double tolerance, double share);
#define assert_alike(got, wanted, tolerance, share)                                                \
    require_alike(__func__, got, wanted, tolerance, share)

/* Normals are stored in 32 bits, which moves a highlight by some tenths of a percent. */
#define FLOAT_TOLERANCE 0.005
/* A pixel whose centre lies on an edge may fall on either side. */
#define ALL_BUT_EDGES 0.995

#define assert_matches_reference(scene, camera, desc)                                              \
    assert_alike(draw(scene, camera, desc), draw_reference(scene, camera, desc), FLOAT_TOLERANCE,  \
                 ALL_BUT_EDGES)

#define assert_same_bytes(a, b)                                                                    \
    require(memcmp((a).pixels, (b).pixels, (a).count * sizeof *(a).pixels) == 0, "the bytes "      \
                                                                                 "differ")

#endif
