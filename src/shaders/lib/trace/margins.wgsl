// How rays tell surfaces in one plane apart.

#include "render/layout/rays.h"

// Opaque surfaces count as this much farther, so that a see-through decal in their plane lies on top.
fn trace_decal() -> f32 {
#if LAYERS
    return 2e-5;
#else
    return 0.0;
#endif
}

// Where on a ray that has crossed a see-through face the search starts: a little before its origin,
// so that it meets an opaque surface in the plane of that face, as of a table under a glass.
fn trace_start_past(clearance: f32, distance: f32, cosine: f32) -> f32 {
    return -2.0 * (clearance + trace_decal() * distance) / max(abs(cosine), 0.05);
}
