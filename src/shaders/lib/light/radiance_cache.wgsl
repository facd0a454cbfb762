// The light that small patches of surface send out, as earlier samples' paths found it. A path that has
// been scattered widely takes a patch's mean, and ends: that is quicker than going on, and less noisy.
// The patch is narrower than the path's cone, and its mean is that of the same paths that read it, so
// light is blurred only where nobody sees it directly, and none is lost.

#include "lib/frame/frame.wgsl"
#include "lib/light/cache_slots.wgsl"

@bind var<storage, read_write> radiance_cache: array<vec4u>;

// The part of one instance, with one facing, that lies in a cube.
struct CacheCell {
    key: u32,
    to_middle: vec3f, // to a little above the surface, in the middle of the cube
}

// The cube is at most `width` wide.
fn cache_cell(instance: u32, position: vec3f, normal: vec3f, width: f32) -> CacheCell {
    let size = bitcast<u32>(width) & 0x7f800000u;
    // The shift keeps walls at round coordinates off the cubes' faces.
    let place = position / bitcast<f32>(size) + 0.382;
    let cube = bitcast<vec3u>(vec3i(floor(place)));
    let facing = u32(dot(round(1.3 * normal) + 1.0, vec3f(1.0, 3.0, 9.0)));
    let offset = 0.5 - fract(place);
    return CacheCell(hash(hash(hash(hash(hash(instance) + size + facing) + cube.x) + cube.y) + cube.z) | 1u,
                     (offset + normal * (0.1 - dot(offset, normal))) * bitcast<f32>(size));
}

struct CachedRadiance {
    mean: vec3f,
    count: f32, // of the paths behind it; 0 if it is of no use
}

fn cached_radiance(key: u32) -> CachedRadiance {
    let row = cache_row(key);
    let low = radiance_cache[row];
    let high = radiance_cache[row + 1u];
    let count = f32(high.w);
    let steps = (vec3f(high.xyz) * 4294967296.0 + vec3f(low.xyz)) / max(count, 1.0);
    let is_precise = (greatest(steps) == 0.0) | (greatest(steps) > 256.0);
    let is_sound = owns_slot(key, low.w) & (high.w < CACHE_OVERFLOWED) & is_precise;
    return CachedRadiance(steps / CACHE_STEPS_PER_NIT, select(0.0, count, is_sound));
}

// It joins the cache once the sample is complete: see cache_update.wgsl.
fn deposit_radiance(pixel_index: u32, key: u32, radiance: vec3f) {
    radiance_cache[CACHE_FIRST_DEPOSIT + pixel_index] = vec4u(bitcast<vec3u>(radiance), key);
}
