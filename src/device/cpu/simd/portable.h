/* Four lanes in plain C, for lanes.h. Products are rounded before they are added, since a processor
 * that gets this width may have no fused multiply-add. */
#ifndef PEN_DEVICE_CPU_PORTABLE_H
#define PEN_DEVICE_CPU_PORTABLE_H

#include "device/cpu/simd/comparisons.h"

#define LANE ((U){0, 1, 2, 3})
#define leave_lanes()

INLINE F v_select_f32(F a, F b, M m) {
    return (F)(((M)a & ~m) | ((M)b & m));
}

#define v_fma_f32(a, b, c) ((a) * (b) + (c))
#define s_fma_f32 v_fma_f32

#define BY_LANE(name, function)                                                                    \
    HELPER F name(F x) {                                                                           \
        return (F){function(x[0]), function(x[1]), function(x[2]), function(x[3])};                \
    }
BY_LANE(v_round_f32, __builtin_rintf)
BY_LANE(v_floor_f32, __builtin_floorf)
BY_LANE(v_ceil_f32, __builtin_ceilf)
BY_LANE(v_trunc_f32, __builtin_truncf)

#define CHOICE(name, Lanes, test)                                                                  \
    INLINE Lanes name(Lanes a, Lanes b) {                                                          \
        return (Lanes)v_select_f32((F)b, (F)a, a test b);                                          \
    }
CHOICE(v_min_u32, U, <)
CHOICE(v_max_u32, U, >)
CHOICE(v_min_i32, I, <)
CHOICE(v_max_i32, I, >)

#ifdef __SSE2__
#define bits_of(m) ((uint32_t)__builtin_ia32_movmskps((F)(m)))
#define v_min_f32 __builtin_ia32_minps
#define v_max_f32 __builtin_ia32_maxps
#define v_sqrt_f32 __builtin_ia32_sqrtps
#else
INLINE uint32_t bits_of(M m) {
    m &= (M){1, 2, 4, 8};
    return (uint32_t)(m[0] | m[1] | m[2] | m[3]);
}
CHOICE(v_min_f32, F, <)
CHOICE(v_max_f32, F, >)
BY_LANE(v_sqrt_f32, __builtin_sqrtf)
#endif

#define gather_row(words, index) ((U) * (const row *)((words) + *(index)))

INLINE F v_permute(F x, U lanes) {
    return (F){x[lanes[0] % 4], x[lanes[1] % 4], x[lanes[2] % 4], x[lanes[3] % 4]};
}

INLINE void transpose(U a, U b, U c, U d, U *out) {
    out[0] = (U){a[0], b[0], c[0], d[0]};
    out[1] = (U){a[1], b[1], c[1], d[1]};
    out[2] = (U){a[2], b[2], c[2], d[2]};
    out[3] = (U){a[3], b[3], c[3], d[3]};
}

#endif
