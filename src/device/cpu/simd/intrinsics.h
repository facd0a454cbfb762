/* GCC takes longer to read all of immintrin.h than to compile most kernels, so it gets the parts.
 */
#ifndef PEN_DEVICE_CPU_INTRINSICS_H
#define PEN_DEVICE_CPU_INTRINSICS_H

#if defined __clang__ || __GNUC__ > 14
#include <immintrin.h>
#else
#define _IMMINTRIN_H_INCLUDED
#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#include <fmaintrin.h>
#if PEN_CPU_LANES == 16
#include <avx512fintrin.h>
#endif
#endif

#endif
