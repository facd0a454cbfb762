/* What translated kernels are written in: a lane for each invocation, in GCC's vector types.
 *
 * v_OP_TYPE works on lanes and s_OP_TYPE on a value that all of them share. Each is exactly
 * rounded, so widths that have a fused multiply-add give the same bits. */
#ifndef PEN_DEVICE_CPU_LANES_H
#define PEN_DEVICE_CPU_LANES_H

#include "device/cpu/kernel.h"

#define INLINE static inline __attribute__((always_inline, unused))
/* Called, to keep kernels small; being static, it costs its caller only the registers it uses. */
#define HELPER static __attribute__((noinline, unused))

#define LANES_OF(type) type __attribute__((vector_size(4 * PEN_CPU_LANES)))
typedef LANES_OF(float) F;
typedef LANES_OF(int32_t) I;
typedef LANES_OF(uint32_t) U;
typedef float __attribute__((may_alias)) any_f32;
typedef uint32_t __attribute__((may_alias)) any_u32;
typedef uint32_t __attribute__((vector_size(16), aligned(4), may_alias)) row;

#define splat_f32(x) ((x) - (F){0})
#define splat_i32(x) ((x) + (I){0})
#define splat_u32(x) ((x) + (U){0})

/* Each gives the mask M, with splat_bool, bits_of and without; the arithmetic that needs
 * instructions of its own; and gather_row and transpose. */
#if PEN_CPU_LANES == 16
#include "device/cpu/simd/avx512.h"
#elif PEN_CPU_LANES == 8
#include "device/cpu/simd/avx2.h"
#else
#include "device/cpu/simd/portable.h"
#endif

#define any(m) (bits_of(m) != 0)
#define mask_of(bits) v_ne_u32(splat_u32(bits) & splat_u32(1u) << LANE, splat_u32(0u))
#define FOR_EACH_LANE(lane, m) FOR_EACH_BIT (lane, bits_of(m))
#define FOR_EACH_BIT(lane, bits)                                                                   \
    for (uint32_t left_ = (bits), lane; left_ && (lane = (uint32_t)__builtin_ctz(left_), 1);       \
         left_ &= left_ - 1)

/* ---- Arithmetic ---- */

#define as_f32(x)                                                                                  \
    ((union {                                                                                      \
         uint32_t from;                                                                            \
         float to;                                                                                 \
     }){x}                                                                                         \
         .to)
#define as_u32(x)                                                                                  \
    ((union {                                                                                      \
         float from;                                                                               \
         uint32_t to;                                                                              \
     }){x}                                                                                         \
         .to)

/* Of two distances; which of two negative ones it gives is left open. */
#ifndef v_sooner
#define v_sooner v_min_f32
#define v_later v_max_f32
#endif

#define v_select_u32(a, b, m) ((U)v_select_f32((F)(a), (F)(b), m))
#define v_select_i32(a, b, m) ((I)v_select_f32((F)(a), (F)(b), m))
#define v_select_bool(a, b, m) (without(a, m) | ((b) & (m)))
#define v_abs_f32(x) ((F)((U)(x)&0x7fffffffu))
#define v_to_f32_i32(x) __builtin_convertvector(x, F)
#define v_to_f32_u32(x) __builtin_convertvector(x, F)
#define v_to_i32_f32(x) __builtin_convertvector(v_clamp(x, -0x1p31f, 0x1.fffffep30f), I)
#define v_to_u32_f32(x) __builtin_convertvector(v_clamp(x, 0.0f, 0x1.fffffep31f), U)
#define v_clamp(x, low, high) v_min_f32(v_max_f32(x, splat_f32(low)), splat_f32(high))

#define s_min_f32(a, b) ((a) < (b) ? (a) : (b))
#define s_max_f32(a, b) ((a) > (b) ? (a) : (b))
#define s_min_u32 s_min_f32
#define s_max_u32 s_max_f32
#define s_min_i32 s_min_f32
#define s_max_i32 s_max_f32
#define s_abs_f32 __builtin_fabsf
#define s_sqrt_f32 __builtin_sqrtf
#define s_floor_f32 __builtin_floorf
#define s_ceil_f32 __builtin_ceilf
#define s_round_f32 __builtin_rintf
#define s_trunc_f32 __builtin_truncf
#define s_to_f32_i32(x) ((float)(x))
#define s_to_f32_u32(x) ((float)(x))
#define s_to_i32_f32(x) ((int32_t)s_min_f32(s_max_f32(x, -0x1p31f), 0x1.fffffep30f))
#define s_to_u32_f32(x) ((uint32_t)s_min_f32(s_max_f32(x, 0.0f), 0x1.fffffep31f))
#define s_count_ones_u32 __builtin_popcount
#define s_count_ones_i32 __builtin_popcount
#define s_trailing_zeros_u32(x) ((x) ? __builtin_ctz(x) : 32)
#define s_trailing_zeros_i32 s_trailing_zeros_u32
/* WGSL gives the dividend where C would trap. */
#define s_div_u32(a, b) ((b) ? (a) / (b) : (a))
#define s_div_i32(a, b) ((b) ? (int32_t)((int64_t)(a) / (b)) : (a))

HELPER U v_div_u32(U a, U b) {
    for (int lane = 0; lane < PEN_CPU_LANES; lane++)
        a[lane] = s_div_u32(a[lane], b[lane]);
    return a;
}

HELPER I v_div_i32(I a, I b) {
    for (int lane = 0; lane < PEN_CPU_LANES; lane++)
        a[lane] = s_div_i32(a[lane], b[lane]);
    return a;
}

INLINE U v_count_ones_u32(U x) {
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    return ((x + (x >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}

/* The exponent of the lowest bit, as a float. */
INLINE U v_trailing_zeros_u32(U x) {
    return v_min_u32(((U)v_to_f32_i32((I)(x & -x)) >> 23 & 255u) - 127u, splat_u32(32u));
}

#define v_count_ones_i32(x) ((I)v_count_ones_u32((U)(x)))
#define v_trailing_zeros_i32(x) ((I)v_trailing_zeros_u32((U)(x)))

/* ---- Memory. Lanes often share an index, and then need no gathering. ---- */

typedef union lane_words {
    U lanes;
    uint32_t words[PEN_CPU_LANES];
    row rows[PEN_CPU_LANES / 4];
} lane_words;

/* A load fetches a lane sooner than an instruction extracts it. */
#define IN_MEMORY(variable) __asm__("" : "+m"(variable))

/* Leaves the indices in `at`, with 0 for idle lanes. True if the others are all `*first`. */
INLINE bool is_shared(U index, M m, lane_words *at, uint32_t *first) {
    at->lanes = v_where(m, index);
    IN_MEMORY(*at);
    *first = at->words[__builtin_ctz(bits_of(m))];
    return !any(v_ne_u32(index, splat_u32(*first)) & m);
}

/* Lane by lane: on most processors, the instruction for this is slower. */
INLINE U gather(const uint32_t *words, const lane_words *at) {
#define FOUR(i)                                                                                    \
    words[at->words[i]], words[at->words[i + 1]], words[at->words[i + 2]], words[at->words[i + 3]]
#if PEN_CPU_LANES == 16
    return (U){FOUR(0), FOUR(4), FOUR(8), FOUR(12)};
#elif PEN_CPU_LANES == 8
    return (U){FOUR(0), FOUR(4)};
#else
    return (U){FOUR(0)};
#endif
}

HELPER U load_word(const uint32_t *words, U index, M m) {
    lane_words at;
    uint32_t first;
    return is_shared(index, m, &at, &first) ? splat_u32(words[first]) : gather(words, &at);
}

/* Most rows that differ by lane are pixels', and packets go from left to right. A packet has more
 * such streams than a processor follows by itself. */
INLINE void prefetch_ahead(const uint32_t *words, const lane_words *at) {
    enum { AHEAD = 64 };
#pragma GCC unroll 4
    for (int lane = 0; lane < PEN_CPU_LANES; lane += 4)
        __builtin_prefetch(words + at->words[lane] + AHEAD);
}

/* Rows of four words, each of which becomes a vector of `out`. */
HELPER void load_rows(U *out, uint32_t count, const uint32_t *words, U index, M m) {
    const U *end = out + 4 * count;
    lane_words at;
    uint32_t first;
    if (is_shared(index, m, &at, &first)) {
        for (words += first; out < end; out += 4, words += 4) {
            out[0] = splat_u32(words[0]);
            out[1] = splat_u32(words[1]);
            out[2] = splat_u32(words[2]);
            out[3] = splat_u32(words[3]);
        }
        return;
    }
    prefetch_ahead(words, &at);
    for (; out < end; out += 4, words += 4) {
        IN_MEMORY(at);
        U a = gather_row(words, at.words), b = gather_row(words, at.words + 1);
        U c = gather_row(words, at.words + 2), d = gather_row(words, at.words + 3);
        transpose(a, b, c, d, out);
    }
}

HELPER void store_1(uint32_t *words, U index, U value, M m) {
    FOR_EACH_LANE (lane, m)
        words[index[lane]] = value[lane];
}

INLINE void store_rows(uint32_t *words, U index, U a, U b, U c, U d, M m, uint32_t count) {
    lane_words rows[4], at = {index};
    transpose(a, b, c, d, &rows[0].lanes);
    IN_MEMORY(at);
    prefetch_ahead(words, &at);
#define STORE_ROW(lane)                                                                            \
    __builtin_memcpy(words + at.words[lane], &rows[lane % 4].rows[lane / 4], 4 * count)
    if (bits_of(m) == (1u << PEN_CPU_LANES) - 1) {
#pragma GCC unroll 16
        for (int lane = 0; lane < PEN_CPU_LANES; lane++)
            STORE_ROW(lane);
        return;
    }
    FOR_EACH_LANE (lane, m)
        STORE_ROW(lane);
}

HELPER void store_2(uint32_t *words, U index, U a, U b, M m) {
    store_rows(words, index, a, b, a, b, m, 2);
}

HELPER void store_3(uint32_t *words, U index, U a, U b, U c, M m) {
    store_rows(words, index, a, b, c, c, m, 3);
}

HELPER void store_4(uint32_t *words, U index, U a, U b, U c, U d, M m) {
    store_rows(words, index, a, b, c, d, m, 4);
}

/* An invocation's own array has a vector for each element. */
HELPER U load_private(const U *array, U index, M m) {
    return load_word((const uint32_t *)array, index * PEN_CPU_LANES + LANE, m);
}

HELPER void store_private(U *array, U index, U value, M m) {
    store_1((uint32_t *)array, index * PEN_CPU_LANES + LANE, value, m);
}

/* ---- runtime.c ---- */

typedef enum atomic_op {
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_SIGNED_MIN,
    ATOMIC_SIGNED_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_EXCHANGE,
    ATOMIC_REPLACE /* by `second`, if the word is `value` */
} atomic_op;

/* Gives the old words. `contended` is false for memory that only one thread uses. */
U WIDE(atomic)(atomic_op op, bool contended, uint32_t *words, U index, U value, U second, M m);
void WIDE(texture_load)(U out[4], const pen_cpu_resource *texture, U x, U y, U layer, U level, M m);
/* The same, where all lanes read one texel. */
void WIDE(texel_load)(any_u32 out[4], const pen_cpu_resource *texture, uint32_t x, uint32_t y,
                      uint32_t layer, uint32_t level);
/* Linear and clamped, from the largest level. */
void WIDE(texture_sample)(U out[4], const pen_cpu_resource *texture, F u, F v, U layer, U srgb,
                          M m);
void WIDE(texture_store)(const pen_cpu_resource *texture, U x, U y, U r, U g, U b, U a, M m);

/* ---- The heads of translated functions ---- */

typedef void lane_function(const pen_cpu_context *k, M m, const U *in, U *out);

/* The shaders' traceRays(). As the hierarchy is the renderer's, so is this: render/cpu/traversal.c.
 */
void WIDE(trace_rays)(const pen_cpu_context *k, M m, const U *query, U *result,
                      const pen_cpu_resource *hierarchy, lane_function *any_hit);

#define FUNCTION(name)                                                                             \
    void WIDE(name)(const pen_cpu_context *k, M m, const U *restrict in, U *restrict out)

#define STAGE(name)                                                                                \
    static lane_function name;                                                                     \
    void WIDE(name)(const pen_cpu_context *k, uint32_t count, const void *in, void *out) {         \
        name(k, v_lt_u32(LANE, splat_u32(count)), in, out);                                        \
        leave_lanes();                                                                             \
    }                                                                                              \
    static void name(const pen_cpu_context *k, M m, const U *restrict in, U *restrict out)

/* A packet is as square as the workgroup allows, so that its rays and its loads stay together. */
#define IS_SQUARED(width, height)                                                                  \
    ((width) % 4 == 0 && (height) % (PEN_CPU_LANES / 4) == 0 && (height) > 1)

INLINE M place_packet(uint32_t packet, uint32_t width, uint32_t height, U *x, U *y) {
    const uint32_t rows = PEN_CPU_LANES / 4;
    if (IS_SQUARED(width, height)) {
        *x = packet % (width / 4) * 4 + (LANE & 3u);
        *y = packet / (width / 4) * rows + (LANE >> 2);
    } else {
        *x = (packet * PEN_CPU_LANES + LANE) % width;
        *y = (packet * PEN_CPU_LANES + LANE) / width;
    }
    return v_lt_u32(*y, splat_u32(height));
}

#define FINISHED UINT32_MAX
#define PACKET(name)                                                                               \
    HELPER void name(const pen_cpu_context *k, uint32_t group_x, uint32_t group_y, U local_x,      \
                     U local_y, M m, struct name##_shared *shared, struct name##_state *s)

#define PACKETS_IN(width, height) (((width) * (height) + PEN_CPU_LANES - 1) / PEN_CPU_LANES)

/* Packets that share nothing go from left to right through all the groups, as pixels lie in memory.
 */
#define KERNEL(name, width, height)                                                                \
    PACKET(name);                                                                                  \
    void WIDE(name)(const pen_cpu_context *k, uint32_t first_x, uint32_t end_x,                    \
                    uint32_t group_y) {                                                            \
        enum { ACROSS = IS_SQUARED(width, height) ? (width) / 4 : PACKETS_IN(width, height) };     \
        for (uint32_t first = 0; first < PACKETS_IN(width, height); first += ACROSS)               \
            for (uint32_t group_x = first_x; group_x < end_x; group_x++)                           \
                for (uint32_t packet = first; packet < first + ACROSS; packet++) {                 \
                    U x, y;                                                                        \
                    const M m = place_packet(packet, width, height, &x, &y);                       \
                    name(k, group_x, group_y, x, y, m, 0, 0);                                      \
                }                                                                                  \
        leave_lanes();                                                                             \
    }                                                                                              \
    PACKET(name)

/* Each packet runs as far as the next barrier, and keeps its locals in its state. */
#define GROUP_KERNEL(name, width, height)                                                          \
    PACKET(name);                                                                                  \
    void WIDE(name)(const pen_cpu_context *k, uint32_t first_x, uint32_t end_x,                    \
                    uint32_t group_y) {                                                            \
        for (uint32_t group_x = first_x; group_x < end_x; group_x++) {                             \
            struct name##_shared shared = {0};                                                     \
            struct name##_state states[PACKETS_IN(width, height)];                                 \
            for (bool first = true, waiting = true; waiting; first = false) {                      \
                waiting = false;                                                                   \
                for (uint32_t packet = 0; packet < PACKETS_IN(width, height); packet++) {          \
                    struct name##_state *s = &states[packet];                                      \
                    U x, y;                                                                        \
                    const M m = place_packet(packet, width, height, &x, &y);                       \
                    s->resume = first ? 0 : s->resume;                                             \
                    if (s->resume != FINISHED)                                                     \
                        name(k, group_x, group_y, x, y, m, &shared, s);                            \
                    waiting |= s->resume != FINISHED;                                              \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
        leave_lanes();                                                                             \
    }                                                                                              \
    PACKET(name)

#endif
