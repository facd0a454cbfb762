// What changes from one dispatch to the next. Mirrors render/uniforms.h.

struct Step {
    jitter: vec2f, // from the pixel's centre
    sample: u32,
    seed: u32, // the sample's number in the random sequences
    layer: u32,
    layer_count: u32,
    round: u32,
    round_count: u32,
    numbers: vec4u, // these two are each kernel's own
    values: vec4f,
    band_start: u32, // the rows of tiles being drawn; with no height, all of them
    band_height: u32,
}

@bind var<uniform> current: Step;
