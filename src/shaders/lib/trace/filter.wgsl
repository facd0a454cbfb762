// What a masked or see-through surface does to a ray: the any-hit shader of both traversals.

#include "lib/material/alpha.wgsl"
#include "render/layout/frame.h"
#include "render/layout/rays.h"

// The instance is NO_HIT if the ray goes on. The sums are what this surface adds to a shadow ray's.
fn trace_filter(met: RayCandidate) -> RayResult {
    var result = RayResult();
    result.instance = met.instance;
#if MASKS
    if (met.flags & INSTANCE_MASKED) != 0u && material_is_cut_out(met.instance, met.primitive, met.barycentrics) {
        result.instance = NO_HIT;
    }
#endif
#if LAYERS
    if (met.options & TRACE_SHADOW) != 0u && (met.flags & INSTANCE_SEE_THROUGH) != 0u && result.instance != NO_HIT {
        let tint = clamp(material_shadow_tint(met.instance, met.primitive, met.barycentrics), vec3f(1e-31), vec3f(1.0));
        result.instance = NO_HIT;
        result.dimming = vec3u(abs(log2(tint)) * f32(TRACE_PER_STOP));
#if TRANSMISSION
        if (met.flags & INSTANCE_SOLID) != 0u {
            let leaves = material_absorption(met.instance) * select(-1.0, 1.0, met.facing > 0.0);
            result.absorbed = round(leaves * (met.t * 4096.0)) / 4096.0;
            result.entered = -leaves;
        }
#endif
    }
#endif
    return result;
}
