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
}

@bind var<uniform> current: Step;
