/* The CPU's way through the scene's BVH, compiled once for each width. The triangle test and the
 * choice among hits must stay those of lib/trace/traversal.wgsl; materials stay with the shaders.
 *
 * A packet's rays walk together, each part of the tree with those that reach it. At a record,
 * each ray in turn meets all of its boxes or triangles at once, so a thin packet wastes nothing. */
#include "device/cpu/simd/lanes.h"
#include "render/layout/geometry.h"
#include "render/layout/rays.h"
#include "render/pack/wide_layout.h"

#include <stddef.h>

enum { LANES = PEN_CPU_LANES, MOST_DEPTH = 16 };
#define NO_HIT UINT32_MAX

/* A member of one of rays.h's structs, in all lanes. */
#define WORDS(lanes, type, member) ((lanes) + offsetof(type, member) / 4)
#define QUERY(member) WORDS(s->query, pen_ray_query, member)
#define FOUND(member) WORDS(s->found, pen_ray_result, member)
#define AT_LANE(lanes, lane) splat_f32(((const any_f32 *)&(lanes))[lane])
#define UNROLLED _Pragma("GCC unroll 16")
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define ROWS_OF(type) (sizeof(type) / 4)

/* The rays, in the world or in an instance's mesh. */
typedef struct space {
    F origin[3], direction[3], reciprocal[3];
    F low[3], high[3];  /* a bound times the reciprocal, plus this, is its distance past `near` */
    M along_x, along_y; /* the axis that it follows most, unless that is z */
    F slope[2];         /* of the other two against that */
    uint32_t index, flags; /* of the instance */
} space;

typedef struct hits {
    F t, barycentrics[2], facing;
    U primitive;
} hits;

typedef struct search {
    const pen_cpu_context *k;
    const uint32_t *heap;
    lane_function *any_hit;
    const U *query;
    U *found;
    bool is_shadow;
    uint32_t searching; /* a bit for each ray */
    uint32_t kinds;     /* BVH_FOR_*, of all of them */
    F near, reach;      /* boxes count from the first, for the length of the second */
    F tolerance;        /* of what is found */
    U kind;

    /* Hits that wait for any_hit(), so that it runs on full vectors. */
    uint32_t waiting, waiting_rays[LANES];
    U candidates[ROWS_OF(pen_ray_candidate)];
} search;

INLINE M has_bits(U words, uint32_t bits) {
    return v_ne_u32(words & bits, splat_u32(0u));
}

INLINE F in_lane(F lanes, uint32_t lane) {
    return splat_f32(lanes[lane]);
}

/* ---- Choosing among hits ---- */

/* As trace_precedes(). */
INLINE M precedes(F t, U instance, U primitive, F other_t, U other_instance, U other_primitive,
                  F tolerance) {
    const M tied = v_le_f32(v_abs_f32(t - other_t), tolerance * v_abs_f32(t));
    if (!RARELY(any(tied)))
        return v_lt_f32(t, other_t);
    const M is_later =
        v_select_bool(v_lt_u32(other_instance + 1u, instance + 1u),
                      v_lt_u32(other_primitive, primitive), v_eq_u32(instance, other_instance));
    return v_select_bool(v_lt_f32(t, other_t), is_later, tied);
}

/* Of the rays in `m`, those for which the hit counts, unless its material objects. Sets the t that
 * it counts with. */
INLINE M counting(const search *s, M m, const hits *hit, uint32_t index, uint32_t flags, F *t) {
    const F zero = {0};
    *t = hit->t;
    m &= v_lt_f32(hit->t, (F)*QUERY(t_max));
    if (s->is_shadow)
        return m & v_lt_f32(zero, hit->t);
    if (!(flags & INSTANCE_DOUBLE_SIDED)) {
        const uint32_t culling = flags & INSTANCE_SOLID ? TRACE_CULL_SOLIDS : TRACE_CULL_SURFACES;
        m = without(m, has_bits(*QUERY(options), culling) & v_lt_f32(zero, hit->facing));
    }
    F tolerance = zero;
    if (flags & INSTANCE_SEE_THROUGH) {
        m &= v_lt_f32(zero, *t);
    } else {
        *t *= 1.0f + (F)*QUERY(decal);
        tolerance = s->tolerance;
    }
    const U instance = splat_u32(index);
    m = without(m, v_eq_u32(instance, *QUERY(after_instance)) &
                       v_eq_u32(hit->primitive, *QUERY(after_primitive)));
    return m &
           precedes((F)*QUERY(after_t), *QUERY(after_instance), *QUERY(after_primitive), *t,
                    instance, hit->primitive, zero) &
           precedes(*t, instance, hit->primitive, (F)*FOUND(t), *FOUND(instance), *FOUND(primitive),
                    tolerance);
}

#define KEEP(lanes, value) ((lanes) = (__typeof__(lanes))v_select_f32((F)(lanes), (F)(value), m))

INLINE void commit(search *s, M m, const hits *hit, uint32_t index, uint32_t flags, F t) {
    KEEP(*FOUND(instance), splat_u32(index));
    if (s->is_shadow) {
        s->searching &= ~bits_of(m);
        return;
    }
    KEEP(*FOUND(t), t);
    KEEP(*FOUND(primitive), hit->primitive);
    KEEP(FOUND(barycentrics)[0], hit->barycentrics[0]);
    KEEP(FOUND(barycentrics)[1], hit->barycentrics[1]);
    KEEP(s->tolerance, splat_f32(flags & INSTANCE_SEE_THROUGH ? 0 : TRACE_COPLANAR));
    KEEP(s->reach, v_fma_f32(v_abs_f32(t), splat_f32(2 * TRACE_COPLANAR), t - s->near));
}

/* ---- Hits that materials have a say in ---- */

#define CANDIDATE(member) WORDS(s->candidates, pen_ray_candidate, member)
#define VERDICT(member) WORDS(verdicts, pen_ray_result, member)

/* Adds a verdict to a shadow ray's sums. True if no light is left. */
static bool dim(search *s, uint32_t ray, const U *verdicts, uint32_t lane) {
    bool is_dark = true;
    for (int channel = 0; channel < 3; channel++) {
        const uint32_t sum = FOUND(dimming)[channel][ray] + VERDICT(dimming)[channel][lane];
        FOUND(dimming)[channel][ray] = s_min_u32(sum, TRACE_MOST_DIMMING);
        is_dark &= sum >= TRACE_MOST_DIMMING;
        ((F *)FOUND(absorbed))[channel][ray] += ((F)VERDICT(absorbed)[channel])[lane];
        ((F *)FOUND(entered))[channel][ray] += ((F)VERDICT(entered)[channel])[lane];
    }
    return is_dark;
}

HELPER void judge_waiting(search *s) {
    U verdicts[ROWS_OF(pen_ray_result)];
    const M waiting = v_lt_u32(LANE, splat_u32(s->waiting));
    *CANDIDATE(options) = splat_u32((*QUERY(options))[s->waiting_rays[0]]);
    s->any_hit(s->k, waiting, s->candidates, verdicts);
    s->waiting = 0;
    FOR_EACH_LANE (lane, waiting) {
        const uint32_t ray = s->waiting_rays[lane];
        const bool is_dark = s->is_shadow && dim(s, ray, verdicts, lane);
        if (!is_dark && (*VERDICT(instance))[lane] == NO_HIT)
            continue;
        const hits hit = {in_lane((F)*CANDIDATE(t), lane),
                          {in_lane((F)CANDIDATE(barycentrics)[0], lane),
                           in_lane((F)CANDIDATE(barycentrics)[1], lane)},
                          in_lane((F)*CANDIDATE(facing), lane),
                          splat_u32((*CANDIDATE(primitive))[lane])};
        const uint32_t index = (*CANDIDATE(instance))[lane], flags = (*CANDIDATE(flags))[lane];
        F t;
        const M m = counting(s, mask_of(1u << ray), &hit, index, flags, &t);
        commit(s, m, &hit, index, flags, t);
    }
}

HELPER void postpone(search *s, const space *in, uint32_t rays, const hits *hit) {
    if (!s->waiting)
        __builtin_memset(s->candidates, 0, sizeof s->candidates);
    FOR_EACH_BIT (ray, rays) {
        const uint32_t lane = s->waiting++;
        s->waiting_rays[lane] = ray;
        (*CANDIDATE(t))[lane] = ((U)hit->t)[ray];
        CANDIDATE(barycentrics)[0][lane] = ((U)hit->barycentrics[0])[ray];
        CANDIDATE(barycentrics)[1][lane] = ((U)hit->barycentrics[1])[ray];
        (*CANDIDATE(facing))[lane] = ((U)hit->facing)[ray];
        (*CANDIDATE(primitive))[lane] = hit->primitive[ray];
        (*CANDIDATE(instance))[lane] = in->index;
        (*CANDIDATE(flags))[lane] = in->flags;
        if (s->waiting == LANES)
            judge_waiting(s);
    }
}

/* The hit has a lane for each ray. */
INLINE void offer(search *s, const space *in, M m, const hits *hit) {
    F t;
    m = counting(s, m, hit, in->index, in->flags, &t);
    if (in->flags & (INSTANCE_MASKED | (s->is_shadow ? INSTANCE_SEE_THROUGH : 0))) {
        const hits copy = *hit;
        postpone(s, in, bits_of(m), &copy);
    } else {
        commit(s, m, hit, in->index, in->flags, t);
    }
}

/* ---- Triangles ---- */

#define DOT(a, b) v_fma_f32((a)[2], (b)[2], v_fma_f32((a)[1], (b)[1], (a)[0] * (b)[0]))

/* A vector's coordinates in each ray's own order, which ends with the axis that it follows most. */
INLINE void reorder(const space *in, const F given[3], F out[3]) {
    out[0] = v_select_f32(given[0], given[1], in->along_x);
    out[1] = v_select_f32(given[1], given[2], in->along_x | in->along_y);
    out[2] = v_select_f32(v_select_f32(given[2], given[1], in->along_y), given[0], in->along_x);
}

/* Triangles as rays see them, with the ray at the origin (Woop et al. 2013). */
typedef struct outline {
    F corners[3][2];
    F sides[3]; /* twice the signed area that each edge spans; its neighbour's is the opposite */
} outline;

/* `offsets` lead from the ray's origin to the corners, in its own order. Gives the lanes in which
 * the ray passes through the triangle, or touches it. */
INLINE M project(F offsets[3][3], const F slope[2], outline *flat) {
    UNROLLED for (int i = 0; i < 6; i++) {
        flat->corners[i / 2][i % 2] =
            v_fma_f32(offsets[i / 2][2], slope[i % 2], offsets[i / 2][i % 2]);
    }
    F *sides = flat->sides;
    UNROLLED for (int i = 0; i < 3; i++) {
        const F *p = flat->corners[(i + 1) % 3], *q = flat->corners[(i + 2) % 3];
        sides[i] = p[0] * q[1] - p[1] * q[0];
    }
    return v_le_f32((F){0}, v_min_f32(v_min_f32(sides[0], sides[1]), sides[2])) |
           v_le_f32(v_max_f32(v_max_f32(sides[0], sides[1]), sides[2]), (F){0});
}

/* As trace_side(), which gives a ray on an edge to one of the triangles that share it. */
INLINE M side_of(const outline *flat, int edge) {
    const F *p = flat->corners[(edge + 1) % 3], *q = flat->corners[(edge + 2) % 3], zero = {0};
    const M on_tie =
        v_select_bool(v_lt_f32(q[1], p[1]), v_lt_f32(q[0], p[0]), v_eq_f32(p[1], q[1]));
    return v_select_bool(v_lt_f32(zero, flat->sides[edge]), on_tie,
                         v_eq_f32(flat->sides[edge], zero));
}

/* Each ray in `m` meets the triangle of the pack that it has chosen. */
INLINE void meet_triangles(search *s, const space *in, const F *pack, U chosen, M m) {
    F corners[3][3], offsets[3][3], reordered[3][3], areas[3], edges[2][3], normal[3], point[3];
    UNROLLED for (int corner = 0; corner < 3; corner++) {
        UNROLLED for (int i = 0; i < 3; i++) {
            corners[corner][i] = v_permute(pack[3 * corner + i], chosen);
            offsets[corner][i] = corners[corner][i] - in->origin[i];
        }
        reorder(in, offsets[corner], reordered[corner]);
    }
    outline flat;
    m &= project(reordered, in->slope, &flat);
    if (!any(m))
        return;
    UNROLLED for (int i = 0; i < 3; i++) {
        areas[i] = v_abs_f32(flat.sides[i]);
    }
    if (RARELY(any(m & v_eq_f32(v_min_f32(v_min_f32(areas[0], areas[1]), areas[2]), (F){0}))))
        m = without(m, (side_of(&flat, 0) ^ side_of(&flat, 1)) |
                           (side_of(&flat, 0) ^ side_of(&flat, 2)));

    const F area = areas[0] + areas[1] + areas[2];
    hits hit = {.barycentrics = {areas[1] / area, areas[2] / area},
                .primitive = (U)v_permute(pack[WIDE_PRIMITIVES], chosen)};
    UNROLLED for (int i = 0; i < 3; i++) {
        edges[0][i] = corners[1][i] - corners[0][i];
        edges[1][i] = corners[2][i] - corners[0][i];
        point[i] = offsets[0][i] +
                   v_fma_f32(edges[1][i], hit.barycentrics[1], edges[0][i] * hit.barycentrics[0]);
    }
    UNROLLED for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, l = (i + 2) % 3;
        normal[i] = v_fma_f32(edges[0][l], -edges[1][j], edges[0][j] * edges[1][l]);
    }
    hit.facing = DOT(normal, in->direction);
    hit.t = DOT(normal, point) / hit.facing;
    offer(s, in, m, &hit);
}

/* A bit for each triangle of the pack that the ray's line touches. */
INLINE uint32_t touched_by(const space *in, const F *pack, uint32_t ray) {
    const size_t along_x = bits_of(in->along_x) >> ray & 1,
                 along_y = bits_of(in->along_y) >> ray & 1;
    const size_t axes[3] = {along_x, 1 + along_x + along_y, 2 - 2 * along_x - along_y};
    F offsets[3][3];
    UNROLLED for (size_t i = 0; i < 9; i++) {
        const size_t axis = axes[i % 3];
        offsets[i / 3][i % 3] = pack[i / 3 * 3 + axis] - AT_LANE(in->origin[axis], ray);
    }
    outline flat;
    return bits_of(
        project(offsets, (F[]){AT_LANE(in->slope[0], ray), AT_LANE(in->slope[1], ray)}, &flat));
}

HELPER void meet_pack(search *s, const space *in, const F *pack, uint32_t count, uint32_t rays) {
    const uint32_t all = (1u << count) - 1;
    U left = {0};
    if (count <= 2) {
        left = v_where(mask_of(rays), splat_u32(all));
    } else {
        uint32_t touched = 0;
        FOR_EACH_BIT (ray, rays) {
            const uint32_t own = touched_by(in, pack, ray) & all;
            touched |= own;
            left |= v_where(v_eq_u32(LANE, splat_u32(ray)), splat_u32(own));
        }
        if (!touched)
            return;
    }
    M m = has_bits(left, all);
    do {
        meet_triangles(s, in, pack, v_trailing_zeros_u32(left), m);
        left &= left - 1u;
        m = has_bits(left, all);
    } while (bits_of(m) & s->searching);
}

/* ---- Boxes ---- */

/* Completes a space from its origins and directions. */
INLINE void aim(const search *s, space *in) {
    const F tiny = splat_f32(1e-20f), zero = {0};
    F size[3];
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        size[axis] = v_abs_f32(in->direction[axis]);
        const F reciprocal =
            1.0f / v_select_f32(in->direction[axis], tiny, v_lt_f32(size[axis], tiny));
        const F start = in->origin[axis] * reciprocal;
        const M backward = v_lt_f32(reciprocal, zero);
        const F rounding = WIDE_ROUNDING * (v_abs_f32(start) + v_abs_f32(s->near));
        const F outward = v_select_f32(rounding, -rounding, backward);
        in->reciprocal[axis] = reciprocal;
        in->low[axis] = (-s->near - start) - outward;
        in->high[axis] = (-s->near - start) + outward;
    }
    in->along_x = v_le_f32(v_max_f32(size[1], size[2]), size[0]);
    in->along_y = without(v_le_f32(size[2], size[1]), in->along_x);
    F direction[3], reciprocal[3];
    reorder(in, in->direction, direction);
    reorder(in, in->reciprocal, reciprocal);
    in->slope[0] = direction[0] * -reciprocal[2];
    in->slope[1] = direction[1] * -reciprocal[2];
}

/* Which children one ray meets, and how far past `near` it enters them. */
INLINE M meet_children(const search *s, const space *in, const F *node, uint32_t ray, F *enter) {
    F first = {0}, last = AT_LANE(s->reach, ray);
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const F reciprocal = AT_LANE(in->reciprocal[axis], ray);
        const F a = v_fma_f32(node[WIDE_LOW + axis], reciprocal, AT_LANE(in->low[axis], ray));
        const F b = v_fma_f32(node[WIDE_HIGH + axis], reciprocal, AT_LANE(in->high[axis], ray));
        first = v_later(first, v_sooner(a, b));
        last = v_sooner(last, v_later(a, b));
    }
    *enter = first;
    return v_le_f32(first, last);
}

/* ---- Walking ---- */

typedef struct visit {
    uint32_t link, rays;
    uint32_t enter; /* a float's bits, which sort as it does: no ray gets there sooner */
} visit;

static void walk(search *s, const space *in, uint32_t link, uint32_t rays);

HELPER void enter_instance(search *s, const space *world, const pen_wide_instance *instance,
                           uint32_t rays) {
    const M is_source = v_eq_u32(*QUERY(source), splat_u32(instance->index));
    rays &= bits_of(without(has_bits(s->kind, instance->rays),
                            is_source & has_bits(*QUERY(options), TRACE_SPARES_SOURCE)));
    if (!rays)
        return;
    F origin[3];
    space mesh;
    UNROLLED for (int i = 0; i < 3; i++) {
        origin[i] = v_select_f32(world->origin[i], world->origin[i] + (F)QUERY(lift)[i], is_source);
    }
    UNROLLED for (int i = 0; i < 3; i++) {
        const float *m = instance->mesh_from_world[i];
        const F line[3] = {splat_f32(m[0]), splat_f32(m[1]), splat_f32(m[2])};
        mesh.origin[i] = DOT(origin, line) + m[3];
        mesh.direction[i] = DOT(world->direction, line);
    }
    aim(s, &mesh);
    mesh.index = instance->index;
    mesh.flags = instance->flags;
    walk(s, &mesh, instance->root, rays);
}

/* Stacks the visit among those from `first` on, with the nearest on top. */
INLINE void insert(visit *first, visit *top, visit added) {
    for (; top > first && top[-1].enter < added.enter; top--)
        top[0] = top[-1];
    *top = added;
}

/* Gives the new top of the stack. */
INLINE visit *stack_children(const search *s, const space *in, const F *node, uint32_t rays,
                             visit *top) {
    U meeting = {0};
    F nearest = splat_f32(__builtin_inff());
    FOR_EACH_BIT (ray, rays) {
        F enter;
        const M met = meet_children(s, in, node, ray, &enter);
        meeting |= v_where(met, splat_u32(1u << ray));
        nearest = v_select_f32(nearest, v_sooner(nearest, enter), met);
    }
    visit *first = top;
    FOR_EACH_LANE (child, has_bits(meeting, ~0u) & has_bits((U)node[WIDE_RAYS], s->kinds)) {
        const visit added = {((const any_u32 *)&node[WIDE_LINKS])[child], meeting[child],
                             ((U)nearest)[child]};
        const char *record = pen_wide_record(s->heap, added.link);
        UNROLLED for (size_t at = 0; at < WIDE_NODE_ROWS * sizeof(F); at += 64) {
            __builtin_prefetch(record + at);
        }
        insert(s->is_shadow ? top : first, top, added);
        top++;
    }
    return top;
}

static void walk(search *s, const space *in, uint32_t link, uint32_t rays) {
    visit stack[MOST_DEPTH * LANES], *top = stack;
    for (;;) {
        const void *record = pen_wide_record(s->heap, link);
        if (pen_wide_tag(link) == WIDE_NODE)
            top = stack_children(s, in, record, rays, top);
        else if (pen_wide_tag(link) == WIDE_INSTANCE)
            enter_instance(s, in, record, rays);
        else
            meet_pack(s, in, record, pen_wide_tag(link), rays);
        do {
            if (top == stack)
                return;
            top--;
            rays = top->rays & s->searching &
                   bits_of(v_le_f32(splat_f32(as_f32(top->enter)), s->reach));
        } while (!rays);
        link = top->link;
    }
}

void WIDE(trace_rays)(const pen_cpu_context *k, M m, const U *query, U *result,
                      const pen_cpu_resource *hierarchy, lane_function *any_hit) {
    search whole, *s = &whole;
    s->k = k;
    s->heap = hierarchy->words + PEN_CPU_MARGIN_WORDS;
    s->any_hit = any_hit;
    s->query = query;
    s->found = result;
    s->waiting = 0;
    s->is_shadow = any(m & has_bits(*QUERY(options), TRACE_SHADOW));
    UNROLLED for (size_t i = 0; i < WORDS(0, pen_ray_result, barycentrics) + 2; i++) {
        result[i] = (U){0};
    }
    *FOUND(t) = *QUERY(t_max);
    *FOUND(instance) = *FOUND(primitive) = splat_u32(NO_HIT);

    const M only_layers = has_bits(*QUERY(options), TRACE_SEE_THROUGH_ONLY);
    s->kind = s->is_shadow
                  ? splat_u32(BVH_FOR_SHADOWS)
                  : v_select_u32(splat_u32(BVH_FOR_ALL), splat_u32(BVH_FOR_LAYERS), only_layers);
    s->kinds = s->is_shadow                   ? BVH_FOR_SHADOWS
               : any(without(m, only_layers)) ? BVH_FOR_ALL
                                              : BVH_FOR_LAYERS;
    const F after = (F)*QUERY(after_t), t_max = (F)*QUERY(t_max);
    s->near = v_fma_f32(v_abs_f32(after), -2.0f * (F)*QUERY(decal), after);
    s->reach = v_fma_f32(v_abs_f32(t_max), splat_f32(2 * TRACE_COPLANAR), t_max - s->near);
    s->tolerance = (F){0};

    space world;
    F poison = s->near;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        world.origin[axis] = (F)QUERY(origin)[axis];
        world.direction[axis] = (F)QUERY(direction)[axis];
        poison += world.origin[axis] + world.direction[axis];
    }
    /* A ray that is not finite might meet every box. */
    s->searching = bits_of(m & v_eq_f32(poison - poison, (F){0}) & v_le_f32((F){0}, s->reach));
    if (!s->searching || !s->heap[0])
        return;
    if (pen_wide_tag(s->heap[0]) == WIDE_NODE)
        aim(s, &world);
    walk(s, &world, s->heap[0], s->searching);
    if (s->waiting)
        judge_waiting(s);
}
