// What an interactive frame knows of a pixel's direct light before it is filtered. The light is
// taken to be guide * lit / whole, with the last two averaged over neighbours (Heitz et al. 2018).
// Where every light is listed, the guide is their exact unshadowed sum, so only shadows are ever
// blurred. Where lights are sampled, guide and whole are the surface's colour.

#include "render/layout/lights.h"

@bind var<storage, read_write> estimates: array<Estimate>;
