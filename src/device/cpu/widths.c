/* The build defines PEN_CPU_HAS_* for each width in PENUMBRA_CPU_WIDTHS. */
#include "device/cpu/backend.h"

#include <stdio.h>

extern const pen_cpu_program pen_cpu_avx512_program, pen_cpu_avx2_program, pen_cpu_portable_program;

static const pen_cpu_width widths[] = {
#ifdef PEN_CPU_HAS_avx512
    {"avx512", "AVX-512", &pen_cpu_avx512_program},
#endif
#ifdef PEN_CPU_HAS_avx2
    {"avx2", "AVX2", &pen_cpu_avx2_program},
#endif
#ifdef PEN_CPU_HAS_portable
    {"portable", "portable", &pen_cpu_portable_program},
#endif
    {0}};

/* These are the instruction sets that cmake/cpu_kernels.cmake turns on. */
static uint32_t most_lanes(void) {
#ifdef __x86_64__
#define HAS __builtin_cpu_supports
    __builtin_cpu_init();
    if (HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2") && HAS("popcnt"))
        return HAS("avx512f") && HAS("avx512dq") && HAS("avx512bw") && HAS("avx512vl") ? 16 : 8;
#endif
    return 4;
}

const pen_cpu_width *pen_cpu_find_width(const char *name) {
    for (const pen_cpu_width *width = widths; width->name; width++)
        if (width->program->lanes <= most_lanes() && (!name || !strcmp(name, width->name)))
            return width;
    return NULL;
}

pen_adapter_info pen_cpu_describe(const pen_cpu_width *width) {
    pen_adapter_info info = {.struct_size = sizeof info,
                             .kind = PEN_ADAPTER_SOFTWARE,
                             .driver = "Penumbra",
                             .backend = "CPU"};
    snprintf(info.name, sizeof info.name, "CPU (%s)", width->title);
    return info;
}
