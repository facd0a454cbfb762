// To measure illuminance, the surface that a pixel sees is taken as opaque, white and Lambertian: its
// radiance is then the light that it receives, over pi.

#include "lib/material/material.wgsl"

// Of a path's first vertex, if `first`.
fn material_on_path(s: Surface, first: bool) -> Material {
    var m = material_at(s);
#if ILLUMINANCE
    if first {
        m = Material();
        m.shading = PEN_SHADING_GGX;
        m.base_color = vec3f(1.0);
        m.alpha = 1.0;
        m.occlusion = 1.0;
        m.normal = s.normal;
        m.clearcoat_normal = s.normal;
        m.roughness = 1.0;
        m.ior = 1.5;
    }
#endif
    return m;
}
