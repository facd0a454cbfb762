// What an interactive frame knows of a pixel's direct light before it is filtered. The light is
// taken to be guide * lit / whole, with the last two averaged over neighbours (Heitz et al. 2018).
// Where every light is listed, the guide is their exact unshadowed sum, so only shadows are ever
// blurred. Where lights are sampled, guide and whole are the surface's colour.
// current.numbers.y: how many lights with no range a pixel samples; 0 if they are listed.

struct Estimate {
    guide: vec3f,
    normal: u32, // packed
    lit: vec3f,
    whole: vec3f,
}

@bind var<storage, read_write> estimates: array<Estimate>;
