// What every pass knows about the frame. Mirrors render/uniforms.h.
// Positions are relative to frame.anchor, which keeps them small far from the world's origin.

#include "maths.wgsl"
#include "step.wgsl"

struct Frame {
    eye: vec3f,
    orthographic: u32,
    right: vec3f,
    z_near: f32,
    up: vec3f,
    z_far: f32,
    forward: vec3f,
    pixel_size: f32, // at unit depth in perspective
    ambient: vec3f,
    footprint_scale: f32, // supersampling sharpens textures
    background_color: vec3f,
    background: u32,
    scene_center: vec3f,
    scene_radius: f32,
    size: vec2u,   // of the region being drawn
    origin: vec2u, // of that region in the picture
    picture_size: vec2u,
    view: u32,
    sample_count: u32,
    tonemap: u32,
    transfer: u32,
    flags: u32, // PEN_RENDER_*
    exposure_ev: f32,
    bounces: u32,
    ray_budget: u32,
    ground_height: f32,
    lights_per_round: u32,
    planes: array<vec4u, 3>, // where each PLANE_* starts
}

@bind var<uniform> frame: Frame;

// A surface that a pixel sees, in the current layer.
struct Hit {
    position: vec3f,
    instance: u32, // or NO_HIT
    barycentrics: vec2f, // the weights of the second and third corners
    primitive: u32,
    distance: f32, // along the whole path from the eye; 0 where there is no point to light
}

// The line of sight that leads to the current layer.
struct Path {
    origin: vec3f,
    state: u32, // PATH_*
    direction: vec3f,
    travelled: f32, // from the eye to the origin
    throughput: vec3f,
    coverage: f32, // the share of the pixel that is still open to the background
    // The last surface passed on this ray; the next is the first in (t, instance, primitive) order.
    passed_t: f32,
    passed_instance: u32,
    passed_primitive: u32,
    medium: u32, // the material whose volume the ray is in, or NO_HIT
}

fn in_region(pixel: vec2u) -> bool {
    return all(pixel < frame.size);
}

fn pixel_index(pixel: vec2u) -> u32 {
    return pixel.y * frame.size.x + pixel.x;
}

fn tile_index(tile: vec2u) -> u32 {
    return tile.y * ((frame.size.x + TILE_SIZE - 1u) / TILE_SIZE) + tile.x;
}

fn plane_index(plane: u32, index: u32) -> u32 {
    return frame.planes[plane / 4u][plane % 4u] + index;
}

fn view_depth(position: vec3f) -> f32 {
    return dot(position - frame.eye, frame.forward);
}

// From 0 right under the scene to 1 at the rim of the ground.
fn ground_remoteness(position: vec3f) -> f32 {
    let drop = max(frame.scene_center.y - frame.ground_height - frame.scene_radius, 0.0);
    return distance(position.xz, frame.scene_center.xz) / (GROUND_RADII * frame.scene_radius + 2.0 * drop);
}

fn camera_path(pixel: vec2u) -> Path {
    let place = vec2f(pixel + frame.origin) + 0.5 - 0.5 * vec2f(frame.picture_size) + current.jitter;
    let across = (frame.right * place.x - frame.up * place.y) * frame.pixel_size;
    var path = Path(frame.eye + across, PATH_ALIVE, frame.forward, 0.0, vec3f(1.0), 1.0,
                    0.0, NO_HIT, NO_HIT, NO_HIT);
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
    return mat2x3f(frame.right * width, frame.up * -width);
}
