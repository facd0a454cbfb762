// KHR_materials_volume: what a ray loses inside a solid. Solids do not nest: a ray is in the one
// that it entered last, until it leaves any.

#include "lib/material/record.wgsl"
#include "render/layout/frame.h"

// `medium` is a material, or NO_HIT for the air.
fn medium_transmittance(medium: u32, distance: f32) -> vec3f {
    if medium == NO_HIT {
        return vec3f(1.0);
    }
    return exp(-material_record(medium).absorption * clamp(distance, 0.0, 1e20));
}
