/* What kernels call that is too long to repeat in each. It is compiled once for each width. */
#include "device/cpu/simd/lanes.h"

INLINE uint32_t changed(atomic_op op, uint32_t old, uint32_t value, uint32_t second) {
    switch (op) {
    case ATOMIC_ADD:
        return old + value;
    case ATOMIC_SUB:
        return old - value;
    case ATOMIC_MIN:
        return s_min_u32(old, value);
    case ATOMIC_MAX:
        return s_max_u32(old, value);
    case ATOMIC_SIGNED_MIN:
        return (int32_t)old < (int32_t)value ? old : value;
    case ATOMIC_SIGNED_MAX:
        return (int32_t)old > (int32_t)value ? old : value;
    case ATOMIC_AND:
        return old & value;
    case ATOMIC_OR:
        return old | value;
    case ATOMIC_XOR:
        return old ^ value;
    case ATOMIC_EXCHANGE:
        return value;
    default:
        return old == value ? second : old;
    }
}

INLINE U change_all(atomic_op op, bool contended, uint32_t *words, U index, U value, U second,
                    M m) {
    lane_words olds = {{0}};
    FOR_EACH_LANE (lane, m) {
        uint32_t *word = words + index[lane], old = __atomic_load_n(word, __ATOMIC_RELAXED), next;
        while ((next = changed(op, old, value[lane], second[lane])) != old && contended &&
               !__atomic_compare_exchange_n(word, &old, next, true, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED))
            continue;
        if (!contended)
            *word = next;
        olds.words[lane] = old;
    }
    return olds.lanes;
}

U WIDE(atomic)(atomic_op op, bool contended, uint32_t *words, U index, U value, U second, M m) {
    /* The sort of lights spends its time on these, so they get loops of their own. */
    if (!contended && op == ATOMIC_ADD)
        return change_all(ATOMIC_ADD, false, words, index, value, second, m);
    if (!contended && op == ATOMIC_EXCHANGE)
        return change_all(ATOMIC_EXCHANGE, false, words, index, value, second, m);
    return change_all(op, contended, words, index, value, second, m);
}

/* ---- Textures ---- */

INLINE U at_most(U x, uint32_t most) {
    return v_min_u32(x, splat_u32(most));
}

INLINE F byte_of(U texel, int channel) {
    return v_to_f32_i32((I)(texel >> 8 * channel & 255u)) * (1 / 255.0f);
}

INLINE F shared_exponent_channel(U texel, int channel) {
    return v_to_f32_i32((I)(texel >> 9 * channel & 511u)) * (F)(((texel >> 27) + 103u) << 23);
}

/* u^2.4 as u^2 times a polynomial in its root: within 0.004%, and exact at white. It is several
 * times quicker than a table, which every lane would have to visit. */
INLINE F srgb_channel(U texel, int channel) {
    static const float coefficients[] = {0.087410667f, 0.067117706f, 0.068358103f,
                                         -0.07349788f, 0.80038092f,  1};
    const F below_white = v_to_f32_i32((I)(~texel >> 8 * channel & 255u));
    const F u = v_fma_f32(below_white, splat_f32(-1 / (255 * 1.055f)), splat_f32(1.0f));
    const F z = v_sqrt_f32(u) - 1.0f;
    F sum = splat_f32(coefficients[0]);
#pragma GCC unroll 8
    for (unsigned i = 1; i < sizeof coefficients / sizeof *coefficients; i++)
        sum = v_fma_f32(sum, z, splat_f32(coefficients[i]));
    return v_select_f32(sum * u * u, (255.0f - below_white) * (1 / (255 * 12.92f)),
                        v_lt_f32(splat_f32(244.5f), below_white));
}

/* Neighbouring lanes seldom share a texel, so this does not ask. */
INLINE void load_texels(U out[4], const uint32_t *words, U index, M m) {
    lane_words at = {v_where(m, index)};
    IN_MEMORY(at);
    transpose(gather_row(words, at.words), gather_row(words, at.words + 1),
              gather_row(words, at.words + 2), gather_row(words, at.words + 3), out);
}

INLINE bool is_one_sheet(const pen_cpu_resource *texture) {
    return texture->levels == 1 && texture->layers == 1 && texture->texel == PEN_CPU_WORDS;
}

void WIDE(texture_load)(U out[4], const pen_cpu_resource *texture, U x, U y, U layer, U level,
                        M m) {
    if (is_one_sheet(texture)) {
        const U at =
            at_most(y, texture->height - 1) * texture->width + at_most(x, texture->width - 1);
        load_rows(out, 1, texture->words + PEN_CPU_MARGIN_WORDS, at * texture->texel_words, m);
        return;
    }
    level = at_most(level, texture->levels - 1);
    const U width = v_max_u32(splat_u32(texture->width) >> level, splat_u32(1u));
    const U height = v_max_u32(splat_u32(texture->height) >> level, splat_u32(1u));
    const U line = at_most(layer, texture->layers - 1) * height + v_min_u32(y, height - 1u);
    const U texel = line * width + v_min_u32(x, width - 1u);
    const U start = load_word(texture->level_starts, level, m);
    load_rows(out, 1, texture->words, start + texel * texture->texel_words, m);
    const U first = out[0];
    for (int channel = 0; channel < 4 && texture->texel != PEN_CPU_WORDS; channel++)
        out[channel] = (U)(texture->texel == PEN_CPU_UNORM_BYTES ? (U)byte_of(first, channel)
                           : channel < 3 ? (U)shared_exponent_channel(first, channel)
                                         : (U)splat_f32(1.0f));
}

void WIDE(texel_load)(any_u32 out[4], const pen_cpu_resource *texture, uint32_t x, uint32_t y,
                      uint32_t layer, uint32_t level) {
    if (is_one_sheet(texture) && x < texture->width && y < texture->height) {
        const uint32_t word = (y * texture->width + x) * texture->texel_words;
        *(row *)out = *(const row *)(texture->words + PEN_CPU_MARGIN_WORDS + word);
        return;
    }
    U lanes[4];
    WIDE(texture_load)
    (lanes, texture, splat_u32(x), splat_u32(y), splat_u32(layer), splat_u32(level), mask_of(1u));
    for (int channel = 0; channel < 4; channel++)
        out[channel] = lanes[channel][0];
}

/* The first of the two texels along an axis, and the share of the second. */
INLINE U first_texel(F place, uint32_t size, F *share) {
    place = v_clamp(place * (float)size - 0.5f, 0.0f, (float)(size - 1));
    const I whole = __builtin_convertvector(place, I);
    *share = place - v_to_f32_i32(whole);
    return (U)whole;
}

#define BLEND(decode, channel)                                                                     \
    do {                                                                                           \
        const F a = decode(upper[0], channel), b = decode(lower[0], channel);                      \
        const F top = v_fma_f32(decode(upper[1], channel) - a, right, a);                          \
        const F bottom = v_fma_f32(decode(lower[1], channel) - b, right, b);                       \
        out[channel] = (U)v_fma_f32(bottom - top, down, top);                                      \
    } while (0)

/* Past a row's end lies the next row or the margin, which then has a share of 0. */
void WIDE(texture_sample)(U out[4], const pen_cpu_resource *texture, F u, F v, U layer, U srgb,
                          M m) {
    F right, down;
    const U x = first_texel(u, texture->width, &right), y = first_texel(v, texture->height, &down);
    const U start = at_most(layer, texture->layers - 1) * texture->height;
    const uint32_t *texels = texture->words + PEN_CPU_MARGIN_WORDS;
    U upper[4], lower[4];
    load_texels(upper, texels, (start + y) * texture->width + x, m);
    load_texels(lower, texels, (start + at_most(y + 1u, texture->height - 1)) * texture->width + x,
                m);
    if (texture->texel == PEN_CPU_RGB9E5) {
        for (int channel = 0; channel < 3; channel++)
            BLEND(shared_exponent_channel, channel);
        out[3] = (U)splat_f32(1.0f);
        return;
    }
    const int encoded = srgb[0] ? 3 : 0;
    for (int channel = 0; channel < encoded; channel++)
        BLEND(srgb_channel, channel);
    for (int channel = encoded; channel < 4; channel++)
        BLEND(byte_of, channel);
}

INLINE U as_byte(U channel) {
    return (U) __builtin_convertvector(v_clamp((F)channel, 0.0f, 1.0f) * 255.0f + 0.5f, I);
}

void WIDE(texture_store)(const pen_cpu_resource *texture, U x, U y, U r, U g, U b, U a, M m) {
    m &= v_lt_u32(x, splat_u32(texture->width)) & v_lt_u32(y, splat_u32(texture->height));
    if (texture->texel == PEN_CPU_UNORM_BYTES)
        r = as_byte(r) | as_byte(g) << 8 | as_byte(b) << 16 | as_byte(a) << 24;
    uint32_t *texels = texture->words + PEN_CPU_MARGIN_WORDS;
    const U index = (y * texture->width + x) * texture->texel_words;
    if (texture->texel_words == 1)
        store_1(texels, index, r, m);
    else if (texture->texel_words == 2)
        store_2(texels, index, r, g, m);
    else
        store_4(texels, index, r, g, b, a, m);
}
