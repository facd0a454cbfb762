/* Every shading model with every alpha mode, with and without transmission, by both kinds of
 * visibility: none may vanish, and each lets through what its definition says. */
#include "bench.h"

enum { MODELS = 5, MODES = 3, CELL = 4 };

static const uint32_t models[MODELS] = {PEN_SHADING_GGX, PEN_SHADING_BLINN_PHONG, PEN_SHADING_UNLIT,
                                        PEN_SHADING_GGX_TEXTBOOK, PEN_SHADING_SPECULAR_GLOSSINESS};
static const uint32_t modes[MODES] = {PEN_ALPHA_OPAQUE, PEN_ALPHA_MASK, PEN_ALPHA_BLEND};
static const float OPACITY = 0.75f;

static float cell_middle(int cell) {
    return ((float)cell + 0.5f) * CELL / SIDE - 0.5f;
}

/* A card that glows green, and whose body is red. */
static void add_card(bench *b, int model, int mode, bool transmits) {
    const pen_material_desc material = {.struct_size = sizeof material,
                                        .shading = models[model],
                                        .alpha_mode = modes[mode],
                                        .alpha_cutoff = 0.5f,
                                        .opacity = OPACITY,
                                        .base_color = {0.5f, 0, 0},
                                        .emissive = {0, 1, 0},
                                        .shininess = 1,
                                        .transmission = transmits};
    add(b, material,
        (placing){.size = {0.1f, 0.1f},
                  .at = {cell_middle(model), -cell_middle(2 * mode + transmits), 1}});
}

/* Behind it a wall glows red. Only glTF's metallic-roughness model has transmission, and an unlit
 * one no glow. */
static void check_card(const bench *b, int model, int mode, bool transmits) {
    const float *seen =
        b->pixels[(2 * mode + transmits) * CELL + CELL / 2][model * CELL + CELL / 2];
    const double alpha = modes[mode] == PEN_ALPHA_BLEND ? OPACITY : 1;
    const double body = models[model] == PEN_SHADING_UNLIT              ? 0.5
                        : models[model] == PEN_SHADING_GGX && transmits ? 0.48
                                                                        : 0;
    const double glow = models[model] == PEN_SHADING_UNLIT ? 0 : alpha;
    require(fabs(seen[0] - (alpha * body + 1 - alpha)) < 0.005 && fabs(seen[1] - glow) < 0.005,
            "shading %u, alpha mode %u, transmission %d, visibility %u: %g, %g", models[model],
            modes[mode], transmits, b->desc.visibility, seen[0], seen[1]);
}

static bench *start_with_wall(void **state, uint32_t visibility) {
    bench *b = start(state);
    b->desc.visibility = visibility;
    pen_material_desc wall = lambertian(0);
    wall.emissive[0] = 1;
    add(b, wall, (placing){.size = {2, 2}});
    return b;
}

/* Alone, a card gets only the shader features that it asks for itself. */
static void each_card_shows_alone(void **state) {
    for (int i = 0; i < MODELS * MODES * 4; i++) {
        const int model = i / (MODES * 4), mode = i / 4 % MODES;
        bench *b = start_with_wall(state, i & 1 ? PEN_VISIBILITY_RAYS : PEN_VISIBILITY_RASTER);
        b->desc.shadows = PEN_SHADOWS_OFF;
        add_card(b, model, mode, i & 2);
        draw(b);
        check_card(b, model, mode, i & 2);
    }
}

static void each_card_shows_among_the_others(void **state) {
    for (uint32_t way = PEN_VISIBILITY_RASTER; way <= PEN_VISIBILITY_RAYS; way++) {
        bench *b = start_with_wall(state, way);
        for (int i = 0; i < MODELS * MODES * 2; i++)
            add_card(b, i / (MODES * 2), i / 2 % MODES, i & 1);
        draw(b);
        for (int i = 0; i < MODELS * MODES * 2; i++)
            check_card(b, i / (MODES * 2), i / 2 % MODES, i & 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_card_shows_alone),
        cmocka_unit_test(each_card_shows_among_the_others),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
