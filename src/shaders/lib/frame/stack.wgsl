// A stack is several samples that are drawn at once, one for each z of a dispatch. A small picture,
// or the few tiles that need many samples, would otherwise leave most of a large GPU idle.

#include "lib/frame/step.wgsl"

@bind var<uniform> jitters: Jitters;

var<private> stack_place: u32 = 0u;

// Until this is called, an invocation works on the stack's first sample.
fn enter_stack(place: u32) {
#if STACKED
    stack_place = place;
#endif
}

fn place_in_stack() -> u32 {
#if STACKED
    return stack_place;
#else
    return 0u;
#endif
}

fn sample_seed() -> u32 {
    return current.seed + place_in_stack();
}

fn sample_jitter() -> vec2f {
#if STACKED
    if stack_place > 0u {
        return jitters.of_sample[(current.sample + stack_place) % MOST_BATCH_SAMPLES].xy;
    }
#endif
    return current.jitter;
}
