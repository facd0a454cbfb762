// The sample being drawn, and the lines of sight that it follows through see-through surfaces.

#include "lib/frame/frame.wgsl"
#include "lib/frame/live_tiles.wgsl"

@bind var<storage, read_write> film: array<vec4f>;

fn film_add(plane: u32, index: u32, value: vec4f) {
    film[in_own_film(plane_index(plane, index))] += value;
}

// Light that comes along a path; what rough glass has scattered is noisy.
fn add_radiance(path: Path, index: u32, radiance: vec3f) {
    var plane = PLANE_LIT;
#if NOISY && TRANSMISSION
    plane = select(plane, PLANE_NOISY, (path.state & PATH_SCATTERED) != 0u);
#endif
    film_add(plane, index, vec4f(radiance, 0.0));
}

// Whether glass shows the environment along a path that meets nothing more, and not the background.
fn ends_in_environment(path: Path) -> bool {
    let is_see_through = frame.background == PEN_BACKGROUND_TRANSPARENT && (path.state & PATH_BENT) == 0u;
    return frame.glass_shows_environment != 0u && !is_see_through;
}

@bind var<storage, read_write> paths: array<Path>;

// The line of sight to the current layer's hit.
fn path_at(pixel: vec2u) -> Path {
#if LAYERS
    // Within a volume, light is lost before the first surface too.
    if (current.layer > 0u) | (frame.eye_medium != NO_HIT) {
        return paths[pixel_index(pixel)];
    }
#endif
    return camera_path(pixel);
}
