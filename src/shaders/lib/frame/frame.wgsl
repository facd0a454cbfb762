// What every pass knows about the frame.

#include "lib/frame/stack.wgsl"
#include "lib/maths/maths.wgsl"
#include "render/layout/frame.h"

@bind var<uniform> frame: Frame;

fn in_region(pixel: vec2u) -> bool {
    return all(pixel < frame.size);
}

fn pixel_index(pixel: vec2u) -> u32 {
    return (place_in_stack() * frame.size.y + pixel.y) * frame.size.x + pixel.x;
}

fn tile_index(tile: vec2u) -> u32 {
    let tiles = (frame.size + TILE_SIZE - 1u) / TILE_SIZE;
    return (place_in_stack() * tiles.y + tile.y) * tiles.x + tile.x;
}

fn plane_index(plane: u32, index: u32) -> u32 {
    return frame.planes[plane / 4u][plane % 4u] + index;
}

// Each sample of a stack has all of the film's planes. This turns a plane's start plus a
// pixel_index() into a place in the buffer.
fn in_own_film(at: u32) -> u32 {
    return at + place_in_stack() * (plane_index(PLANE_MOMENTS, 0u) - frame.size.x * frame.size.y);
}

fn view_depth(position: vec3f) -> f32 {
    return dot(position - frame.eye, frame.forward);
}

fn ground_normal() -> vec3f {
    return from_y_up(vec3f(0.0, 1.0, 0.0), frame.z_up);
}

// From 0 right under the scene to 1 at the rim of the ground.
fn ground_remoteness(position: vec3f) -> f32 {
    let center = y_up(frame.scene_center, frame.z_up);
    let drop = max(center.y - frame.ground_height - frame.scene_radius, 0.0);
    return distance(y_up(position, frame.z_up).xz, center.xz) / (GROUND_RADII * frame.scene_radius + 2.0 * drop);
}

fn camera_path(pixel: vec2u) -> Path {
    let place = vec2f(pixel + frame.origin) + 0.5 - frame.principal_point + sample_jitter();
    let across = (frame.right * (place.x * frame.pixel_aspect) - frame.up * place.y) * frame.pixel_size;
    var path = Path(frame.eye + across, PATH_ALIVE, frame.forward, 0.0, vec3f(1.0), 1.0,
                    0.0, NO_HIT, NO_HIT, frame.eye_medium);
    if frame.orthographic == 0u {
        path.origin = frame.eye;
        path.direction = normalize(frame.forward + across);
    }
    return path;
}

// The angle that one sample stands for, of the cone into which rough glass has spread the path.
fn path_blur(path: Path) -> f32 {
    return unpack2x16unorm(path.state).y * inverseSqrt(f32(frame.sample_count));
}

// How far the rays of the next pixel to the right and of the next one down lie from this one.
fn path_spread(path: Path, distance: f32) -> mat2x3f {
    let bent = (path.state & PATH_BENT) != 0u;
    let depth = distance * select(dot(path.direction, frame.forward), 1.0, bent);
    let width = frame.pixel_size * frame.footprint_scale * select(depth, 1.0, frame.orthographic != 0u);
    if bent {
        let basis = basis_around(path.direction) * (width + 2.0 * path_blur(path) * (distance - path.travelled));
        return mat2x3f(basis[0], basis[1]);
    }
    return mat2x3f(frame.right * (width * frame.pixel_aspect), frame.up * -width);
}
