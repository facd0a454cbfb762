// Between points and the pixels of a frame, this one or an earlier one.

#include "lib/frame/frame.wgsl"

fn pixel_width_at(f: Frame, depth: f32) -> f32 {
    return f.pixel_size * select(depth, 1.0, f.orthographic != 0u);
}

// Under a pixel's centre, at a depth along the view axis.
fn point_under(f: Frame, pixel: vec2u, depth: f32) -> vec3f {
    let place = (vec2f(pixel) + 0.5 - f.principal_point) * pixel_width_at(f, depth);
    return f.eye + f.right * (place.x * f.pixel_aspect) - f.up * place.y + f.forward * depth;
}

// Its place in the picture, in pixels from the corner, and its depth.
fn projected(f: Frame, point: vec3f) -> vec3f {
    let offset = point - f.eye;
    let depth = dot(offset, f.forward);
    let across = vec2f(dot(offset, f.right) / f.pixel_aspect, -dot(offset, f.up));
    return vec3f(across / max(pixel_width_at(f, depth), 1e-30) + f.principal_point, depth);
}
