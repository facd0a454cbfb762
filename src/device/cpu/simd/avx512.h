/* Sixteen lanes, for lanes.h. */
#ifndef PEN_DEVICE_CPU_AVX512_H
#define PEN_DEVICE_CPU_AVX512_H

#include "device/cpu/simd/intrinsics.h"

typedef __mmask16 M;

#define LANE ((U){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#define splat_bool(x) ((M) - (int)(x))
#define bits_of(m) ((uint32_t)(M)(m))
#define without(a, b) ((M)((a) & ~(b)))
#define v_where(m, x) ((U)_mm512_maskz_mov_epi32(m, (__m512i)(x)))
#define leave_lanes _mm256_zeroupper

#define v_select_f32(a, b, m) _mm512_mask_blend_ps(m, a, b)
#define v_fma_f32 _mm512_fmadd_ps
#define s_fma_f32 __builtin_fmaf
#define v_min_f32 _mm512_min_ps
#define v_max_f32 _mm512_max_ps
#define v_sqrt_f32 _mm512_sqrt_ps
#define v_round_f32(x) _mm512_roundscale_ps(x, 8)
#define v_floor_f32(x) _mm512_roundscale_ps(x, 9)
#define v_ceil_f32(x) _mm512_roundscale_ps(x, 10)
#define v_trunc_f32(x) _mm512_roundscale_ps(x, 11)

#define ON_INTEGERS(name, a, b) _mm512_##name((__m512i)(a), (__m512i)(b))
#define v_min_u32(a, b) ((U)ON_INTEGERS(min_epu32, a, b))
#define v_max_u32(a, b) ((U)ON_INTEGERS(max_epu32, a, b))
#define v_min_i32(a, b) ((I)ON_INTEGERS(min_epi32, a, b))
#define v_max_i32(a, b) ((I)ON_INTEGERS(max_epi32, a, b))

#define v_eq_f32(a, b) _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ)
#define v_ne_f32(a, b) _mm512_cmp_ps_mask(a, b, _CMP_NEQ_UQ)
#define v_lt_f32(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ)
#define v_le_f32(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ)
#define v_eq_u32(a, b) ON_INTEGERS(cmpeq_epi32_mask, a, b)
#define v_ne_u32(a, b) ON_INTEGERS(cmpneq_epi32_mask, a, b)
#define v_lt_u32(a, b) ON_INTEGERS(cmplt_epu32_mask, a, b)
#define v_le_u32(a, b) ON_INTEGERS(cmple_epu32_mask, a, b)
#define v_eq_i32 v_eq_u32
#define v_ne_i32 v_ne_u32
#define v_lt_i32(a, b) ON_INTEGERS(cmplt_epi32_mask, a, b)
#define v_le_i32(a, b) ON_INTEGERS(cmple_epi32_mask, a, b)

#define v_permute(x, lanes) _mm512_permutexvar_ps((__m512i)(lanes), x)

/* The rows at every fourth index. */
INLINE U gather_row(const uint32_t *words, const uint32_t *index) {
    __m512 rows = _mm512_castps128_ps512((__m128) * (const row *)(words + index[0]));
    rows = _mm512_insertf32x4(rows, (__m128) * (const row *)(words + index[4]), 1);
    rows = _mm512_insertf32x4(rows, (__m128) * (const row *)(words + index[8]), 2);
    return (U)_mm512_insertf32x4(rows, (__m128) * (const row *)(words + index[12]), 3);
}

/* Within each group of four lanes. */
INLINE void transpose(U a, U b, U c, U d, U *out) {
    const __m512 e = _mm512_unpacklo_ps((F)a, (F)b), f = _mm512_unpackhi_ps((F)a, (F)b);
    const __m512 g = _mm512_unpacklo_ps((F)c, (F)d), h = _mm512_unpackhi_ps((F)c, (F)d);
    out[0] = (U)_mm512_shuffle_ps(e, g, 0x44);
    out[1] = (U)_mm512_shuffle_ps(e, g, 0xee);
    out[2] = (U)_mm512_shuffle_ps(f, h, 0x44);
    out[3] = (U)_mm512_shuffle_ps(f, h, 0xee);
}

#endif
