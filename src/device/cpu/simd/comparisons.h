/* Masks for widths that keep them in vectors, as C's own comparisons do. */
#ifndef PEN_DEVICE_CPU_COMPARISONS_H
#define PEN_DEVICE_CPU_COMPARISONS_H

typedef I M;

#define splat_bool(x) splat_i32(-(int32_t)(x))
#define without(a, b) ((a) & ~(b))

#define v_where(m, x) ((U)(m) & (x))

#define v_eq_f32(a, b) ((M)((a) == (b)))
#define v_ne_f32(a, b) ((M)((a) != (b)))
#define v_lt_f32(a, b) ((M)((a) < (b)))
#define v_le_f32(a, b) ((M)((a) <= (b)))
#define v_eq_u32 v_eq_f32
#define v_ne_u32 v_ne_f32
#define v_lt_u32 v_lt_f32
#define v_le_u32 v_le_f32
#define v_eq_i32 v_eq_f32
#define v_ne_i32 v_ne_f32
#define v_lt_i32 v_lt_f32
#define v_le_i32 v_le_f32

#endif
