// IES profiles and images: tables of RGB9E5 texels that filter a light. Directions and places are in
// the light's own axes.

#include "lib/light/record.wgsl"

#load LightTable light_table_at lights

// `number` counts from 1.
fn light_table(number: u32) -> LightTable {
    return light_table_at(light_tree.tables_start + (number - 1u) * LIGHT_TABLE_ROWS);
}

// Bilinear; `at` counts texels from the first one's centre.
#noinline
fn table_value(table: LightTable, at: vec2f, wraps: bool) -> vec3f {
    let last = vec2u(table.width, table.height) - 1u;
    let inside = clamp(at, vec2f(0.0), vec2f(last + vec2u(u32(wraps), 0u)));
    let first = min(vec2u(inside), last);
    let next = select(first + 1u, vec2u(select(last.x, 0u, wraps), last.y), first == last);
    let share = inside - vec2f(first);
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let is_next = vec2((corner & 1u) != 0u, corner >= 2u);
        let texel = select(first, next, is_next);
        let weights = select(1.0 - share, share, is_next);
        let word = light_buffer_word(light_tree.tables_start + table.start, texel.y * table.width + texel.x);
        let mantissas = vec3f(vec3u(word, word >> 9u, word >> 18u) & vec3u(511u));
        sum += mantissas * (bitcast<f32>(((word >> 27u) + 103u) << 23u) * weights.x * weights.y);
    }
    return sum * table.scale;
}

// The share of the peak intensity that leaves in a unit direction.
fn profile_share(number: u32, leaving: vec3f) -> vec3f {
    let table = light_table(number);
    let aside = length(leaving.xy);
    let turns = select(0.0, fract(atan2(leaving.y, leaving.x) / (2.0 * PI)), aside > 1e-12);
    let polar = 0.5 - atan2(leaving.z, max(aside, 1e-12)) / PI;
    return table_value(table, vec2f(turns * f32(table.width), polar * f32(table.height - 1u)), true);
}

// `place` runs from -1 to 1 each way, with +Y up the picture. With `keeps_shape` it does so along the
// longer side alone, and there is nothing past the shorter one.
fn image_color(number: u32, place: vec2f, keeps_shape: bool) -> vec3f {
    let table = light_table(number);
    let size = vec2f(vec2u(table.width, table.height));
    let fitted = place * select(vec2f(1.0), max(size.x, size.y) / size, keeps_shape);
    let color = table_value(table, (0.5 + vec2f(0.5, -0.5) * fitted) * size - 0.5, false);
    return select(color, vec3f(0.0), keeps_shape && any(abs(fitted) > vec2f(1.0)));
}
