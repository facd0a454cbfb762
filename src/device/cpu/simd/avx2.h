/* Eight lanes, for lanes.h. */
#ifndef PEN_DEVICE_CPU_AVX2_H
#define PEN_DEVICE_CPU_AVX2_H

#include "device/cpu/simd/comparisons.h"

#include "device/cpu/simd/intrinsics.h"

#define LANE ((U){0, 1, 2, 3, 4, 5, 6, 7})
#define bits_of(m) ((uint32_t)_mm256_movemask_ps((F)(m)))
#define leave_lanes _mm256_zeroupper

#define v_select_f32(a, b, m) _mm256_blendv_ps(a, b, (F)(m))
#define v_fma_f32 _mm256_fmadd_ps
#define s_fma_f32 __builtin_fmaf
#define v_min_f32 _mm256_min_ps
#define v_max_f32 _mm256_max_ps
#define v_sqrt_f32 _mm256_sqrt_ps
#define v_round_f32(x) _mm256_round_ps(x, 8)
#define v_floor_f32(x) _mm256_round_ps(x, 9)
#define v_ceil_f32(x) _mm256_round_ps(x, 10)
#define v_trunc_f32(x) _mm256_round_ps(x, 11)

#define ON_INTEGERS(name, a, b) _mm256_##name((__m256i)(a), (__m256i)(b))
#define v_min_u32(a, b) ((U)ON_INTEGERS(min_epu32, a, b))
#define v_max_u32(a, b) ((U)ON_INTEGERS(max_epu32, a, b))
#define v_min_i32(a, b) ((I)ON_INTEGERS(min_epi32, a, b))
#define v_max_i32(a, b) ((I)ON_INTEGERS(max_epi32, a, b))

/* Integers compare sooner, and on more ports. */
#define v_sooner(a, b) ((F)v_min_i32(a, b))
#define v_later(a, b) ((F)v_max_i32(a, b))

#define v_permute(x, lanes) _mm256_permutevar8x32_ps(x, (__m256i)(lanes))

/* The rows at every fourth index. */
INLINE U gather_row(const uint32_t *words, const uint32_t *index) {
    const __m256 low = _mm256_castps128_ps256((__m128) * (const row *)(words + index[0]));
    return (U)_mm256_insertf128_ps(low, (__m128) * (const row *)(words + index[4]), 1);
}

/* Within each group of four lanes. */
INLINE void transpose(U a, U b, U c, U d, U *out) {
    const __m256 e = _mm256_unpacklo_ps((F)a, (F)b), f = _mm256_unpackhi_ps((F)a, (F)b);
    const __m256 g = _mm256_unpacklo_ps((F)c, (F)d), h = _mm256_unpackhi_ps((F)c, (F)d);
    out[0] = (U)_mm256_shuffle_ps(e, g, 0x44);
    out[1] = (U)_mm256_shuffle_ps(e, g, 0xee);
    out[2] = (U)_mm256_shuffle_ps(f, h, 0x44);
    out[3] = (U)_mm256_shuffle_ps(f, h, 0xee);
}

#endif
