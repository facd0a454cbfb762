/* What a material does: the one place that decides which of its fields and maps have an effect. */
#ifndef PEN_RENDER_MATERIAL_TRAITS_H
#define PEN_RENDER_MATERIAL_TRAITS_H

#include "render/layout/features.h"
#include "scene/scene.h"

typedef struct pen_material_traits {
    pen_features features;   /* that a shader needs for it */
    uint32_t instance_flags; /* the INSTANCE_* bits that it gives what wears it */
    uint32_t map_slots;      /* a bit for each PEN_MAP_* that it has and that changes its look */
} pen_material_traits;

pen_material_traits pen_material_traits_of(const pen_material *material);

#endif
