// What PLANE_MOMENTS follows the scatter of, beside the light.

#include "lib/maths/maths.wgsl"

// It varies along the edges of what the background shows around, and of unlit colours.
fn outline(lit: vec4f, unlit: vec4f) -> f32 {
    return lit.a + unlit.a + luminance(unlit.rgb);
}

// From PLANE_GROUND: the share of the pixel that the shadow covers.
fn ground_darkness(ground: vec4f) -> f32 {
    return ground.z * saturate((ground.x + ground.w) / max(ground.y, 1e-30));
}
