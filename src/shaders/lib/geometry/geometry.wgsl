// Instances, and the meshes in the geometry heap.
// The heap is addressed in vec4u. A primitive is one: its vertex indices in xyz, the last repeated
// for lines and points. A mesh's vertices come in planes of vertex_count: first the position and
// the octahedral normal, then those of INSTANCE_HAS_* that it has.

#include "lib/maths/maths.wgsl"
#include "render/layout/geometry.h"

@bind var<storage, read> instances: array<Instance>;
#paged geometry

fn primitive_corners(instance: u32, primitive: u32) -> vec3u {
    return geometry_at(instances[instance].primitives + primitive).xyz;
}

fn vertex_position(vertex: vec4u) -> vec3f {
    return bitcast<vec3f>(vertex.xyz);
}

fn vertex_normal(vertex: vec4u) -> vec3f {
    let folded = unpack2x16snorm(vertex.w);
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    let shift = max(-z, 0.0);
    let normal = vec3f(folded + select(vec2f(shift), vec2f(-shift), folded >= vec2f(0.0)), z);
    return select(normalize(normal), vec3f(0.0), vertex.w == NO_NORMAL);
}

// A column for each corner. `plane` is an INSTANCE_HAS_* bit; `missing` stands in without it.
fn corner_attributes(instance: u32, corners: vec3u, plane: u32, missing: vec4f) -> mat3x4f {
    let flags = instances[instance].flags;
    if (flags & plane) == 0u {
        return mat3x4f(missing, missing, missing);
    }
    let planes_before = 1u + countOneBits(flags & (plane - 1u));
    let at = corners + instances[instance].vertices + planes_before * instances[instance].vertex_count;
    return mat3x4f(bitcast<vec4f>(geometry_at(at.x)), bitcast<vec4f>(geometry_at(at.y)),
                   bitcast<vec4f>(geometry_at(at.z)));
}

fn corner_uvs(instance: u32, corners: vec3u, uv_set: u32) -> mat3x2f {
    let plane = select(INSTANCE_HAS_UV01, INSTANCE_HAS_UV23, uv_set >= 2u);
    let both = corner_attributes(instance, corners, plane, vec4f(0.0));
    let odd = (uv_set & 1u) != 0u;
    return mat3x2f(select(both[0].xy, both[0].zw, odd), select(both[1].xy, both[1].zw, odd),
                   select(both[2].xy, both[2].zw, odd));
}

fn corner_weights(barycentrics: vec2f) -> vec3f {
    return vec3f(1.0 - barycentrics.x - barycentrics.y, barycentrics);
}
