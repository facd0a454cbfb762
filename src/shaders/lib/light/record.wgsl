// Reads the "lights" buffer. Only the fields that a caller uses are fetched.

#include "lib/light/layout.wgsl"

@bind var<storage, read> lights: array<vec4u>;
#load Light light_at_row lights
#load LightNode light_node_at lights

fn light_at(index: u32) -> Light {
    return light_at_row(index * LIGHT_ROWS);
}

fn light_flags(index: u32) -> u32 {
    return light_at(index).flags;
}

// One of the 32-bit words that follow the start of a row.
fn light_buffer_word(row: u32, word: u32) -> u32 {
    let words = lights[row + word / 4u];
    let pair = select(words.xy, words.zw, (word & 2u) != 0u);
    return select(pair.x, pair.y, (word & 1u) != 0u);
}

// The light's right, its up and its direction.
fn light_axes(light: Light) -> mat3x3f {
    let folded = unpack2x16snorm(light.right);
    let size = abs(light.direction);
    let along_x = size.x >= max(size.y, size.z);
    let along_y = !along_x && size.y >= size.z;
    let left_out = vec3f(vec3(along_x, along_y, !along_x && !along_y));
    let kept = left_out.zxy * folded.x + left_out.yzx * folded.y;
    let right = normalize(kept - left_out * (dot(kept, light.direction) / dot(left_out, light.direction)));
    return mat3x3f(right, cross(right, light.direction), light.direction);
}
