#include "render/passes/raster.h"

#include <math.h>
#include <string.h>

enum { DRAW_DOUBLE_SIDED = 1, DRAW_MASKED = 2, DRAW_LINES = 4, DRAW_POINTS = 5, NOT_DRAWN = 255 };

/* A point p is inside where dot(normal, p - eye) + offset >= 0. */
typedef struct plane {
    float normal[3], offset;
} plane;

enum { PLANE_TOTAL = 6 };

static void frustum_of(const pen_frame_uniform *frame, plane planes[PLANE_TOTAL]) {
    for (int side = 0; side < 4; side++) {
        const float *axis = side < 2 ? frame->right : frame->up;
        const float before = frame->principal_point[side >> 1],
                    after = (float)frame->picture_size[side >> 1] - before;
        /* Right, left, top, bottom; with a margin for jitter and the width of lines. */
        float reach = ((side == 1 || side == 2 ? before : after) + 3) * frame->pixel_size *
                      (side < 2 ? frame->pixel_aspect : 1);
        for (int i = 0; i < 3; i++)
            planes[side].normal[i] = (side % 2 ? axis[i] : -axis[i]) +
                                     (frame->orthographic ? 0 : reach * frame->forward[i]);
        planes[side].offset = frame->orthographic ? reach : 0;
    }
    for (int i = 0; i < 3; i++) {
        planes[4].normal[i] = frame->forward[i];
        planes[5].normal[i] = -frame->forward[i];
    }
    planes[4].offset = 0;
    planes[5].offset = frame->z_far * 1.001f;
}

static bool is_outside(const pen_box *box, const float eye[3], const plane planes[PLANE_TOTAL]) {
    for (const plane *p = planes; p < planes + PLANE_TOTAL; p++) {
        float inmost = p->offset;
        for (int i = 0; i < 3; i++)
            inmost += p->normal[i] * ((p->normal[i] > 0 ? box->max[i] : box->min[i]) - eye[i]);
        if (inmost < 0)
            return true;
    }
    return false;
}

static uint8_t draw_for(uint32_t flags) {
    if (flags & INSTANCE_HIDDEN)
        return NOT_DRAWN;
    if (flags & (INSTANCE_LINES | INSTANCE_POINTS))
        return flags & INSTANCE_LINES ? DRAW_LINES : DRAW_POINTS;
    if (flags & INSTANCE_SEE_THROUGH)
        return NOT_DRAWN;
    return (flags & INSTANCE_DOUBLE_SIDED ? DRAW_DOUBLE_SIDED : 0) |
           (flags & INSTANCE_MASKED ? DRAW_MASKED : 0);
}

/* In the instances' order, so that surfaces at the same depth come out the same on every run. */
static pen_result list_clusters(pen_raster *raster, pen_device *gpu, const pen_geometry *geometry) {
    size_t total = 0, next[PEN_RASTER_DRAWS] = {0};
    const uint8_t *draws = raster->draw_of_instance.items;
    for (size_t i = 0; i < geometry->instances.count; i++)
        if (draws[i] != NOT_DRAWN)
            next[draws[i]] +=
                pen_divide_up(geometry->instances.items[i].primitive_count, CLUSTER_SIZE);
    for (int draw = 0; draw < PEN_RASTER_DRAWS; draw++) {
        raster->cluster_counts[draw] =
            pen_divide_up(next[draw], RASTER_CULL_GROUP) * RASTER_CULL_GROUP;
        next[draw] = total;
        total += raster->cluster_counts[draw];
    }
    uint64_t most = pen_device_page_bytes(gpu) / sizeof(uint32_t[CLUSTER_SIZE]);
    if (total > most)
        return pen_fail(PEN_ERROR_LIMIT,
                        "about %llu primitives are in view; %s can rasterise %llu in one pass",
                        (unsigned long long)total * CLUSTER_SIZE, gpu->info.name,
                        (unsigned long long)most * CLUSTER_SIZE);

    PEN_TRY(PEN_RESERVE(raster->clusters, 2 * total + 1));
    memset(raster->clusters.items, 0xff, total * sizeof(uint32_t[2])); /* the padding is NO_HIT */
    for (size_t i = 0; i < geometry->instances.count; i++) {
        uint32_t count = draws[i] == NOT_DRAWN ? 0 : geometry->instances.items[i].primitive_count;
        for (uint32_t first = 0; first < count; first += CLUSTER_SIZE) {
            uint32_t *cluster = raster->clusters.items + 2 * next[draws[i]]++;
            cluster[0] = (uint32_t)i;
            cluster[1] = first;
        }
    }
    pen_device_buffer(gpu, "clusters", total * sizeof(uint32_t[2]));
    pen_device_write(gpu, "clusters", 0, raster->clusters.items, total * sizeof(uint32_t[2]));
    return PEN_OK;
}

pen_result pen_raster_cull(pen_raster *raster, pen_device *gpu, const pen_geometry *geometry,
                           const pen_frame_uniform *frame) {
    const size_t count = geometry->instances.count;
    PEN_TRY(PEN_RESERVE(raster->draw_of_instance, count));
    plane planes[PLANE_TOTAL];
    frustum_of(frame, planes);
    bool same = raster->listed && raster->instances_version == geometry->instances_version;
    for (size_t i = 0; i < count; i++) {
        uint8_t draw = is_outside(&geometry->instance_bounds.items[i], frame->eye, planes)
                           ? NOT_DRAWN
                           : draw_for(geometry->instances.items[i].flags);
        same = same && raster->draw_of_instance.items[i] == draw;
        raster->draw_of_instance.items[i] = draw;
    }
    if (same)
        return PEN_OK;
    raster->listed = false;
    PEN_TRY(list_clusters(raster, gpu, geometry));
    raster->instances_version = geometry->instances_version;
    raster->listed = true;
    return PEN_OK;
}

static pen_draw draw_state(int draw, pen_features features) {
    pen_draw state = {.shader = "passes/raster.wgsl",
                      .indirect = "raster_draws",
                      .indirect_index = (uint32_t)draw,
                      .topology = PEN_TOPOLOGY_TRIANGLES,
                      .culls_back = !(draw & DRAW_DOUBLE_SIDED),
                      .depth_test = PEN_DEPTH_GREATER};
    if (draw >= DRAW_LINES ? features & FEATURE_MASKS : draw & DRAW_MASKED) {
        state.shader = "passes/raster_masked.wgsl";
        state.features = features;
    }
    if (draw >= DRAW_LINES) {
        state.features |= draw == DRAW_LINES ? FEATURE_RASTER_LINES : FEATURE_RASTER_POINTS;
        state.topology = draw == DRAW_LINES ? PEN_TOPOLOGY_LINES : PEN_TOPOLOGY_POINTS;
        state.culls_back = false;
        state.depth_test = PEN_DEPTH_GREATER_OR_EQUAL;
    }
    return state;
}

/* Fitted to the scene, since orthographic depth is linear and has little precision to spare. */
static void set_orthographic_range(const pen_frame_uniform *frame, float range[2]) {
    float middle = 0;
    for (int i = 0; i < 3; i++)
        middle += (frame->scene_center[i] - frame->eye[i]) * frame->forward[i];
    float slack = 1.01f * frame->scene_radius + 1e-5f * fabsf(middle);
    float nearest = PEN_MAX(middle - slack, frame->z_near);
    range[0] = PEN_MAX(middle, nearest) + slack;
    range[1] = 1 / PEN_MAX(range[0] - nearest, FLT_MIN);
}

static void cull_primitives(const pen_raster *raster, pen_device *gpu, pen_step step,
                            pen_raster_args args) {
    enum { GROUPS_IN_ROW = 4096 };
    size_t clusters = 0;
    for (int draw = 0; draw < PEN_RASTER_DRAWS; draw++)
        clusters += raster->cluster_counts[draw];
    const uint32_t groups = (uint32_t)(clusters / RASTER_CULL_GROUP);
    const uint32_t columns = PEN_MIN(groups, GROUPS_IN_ROW);
    const uint32_t rows = (uint32_t)pen_divide_up(groups, GROUPS_IN_ROW);
    pen_device_buffer(gpu, "raster_counts", (clusters + groups) * sizeof(uint32_t));
    pen_device_buffer(gpu, "raster_list", clusters * sizeof(uint32_t[CLUSTER_SIZE]));
    pen_device_buffer(gpu, "raster_draws", sizeof(uint32_t[PEN_RASTER_DRAWS][4]));
    pen_device_clear(gpu, "raster_counts", clusters * sizeof(uint32_t), groups * sizeof(uint32_t));

    pen_device_pass(gpu, "cull");
    args.cluster_count = (uint32_t)clusters;
    pen_device_dispatch(gpu, "passes/raster_cull.wgsl:test", 0, PEN_WITH_ARGS(step, args), columns,
                        rows);
    for (uint32_t draw = 0; draw < PEN_RASTER_DRAWS; draw++) {
        args.first_group = args.end_group;
        args.end_group += (uint32_t)(raster->cluster_counts[draw] / RASTER_CULL_GROUP);
        args.draw = draw;
        args.corner_count = draw == DRAW_POINTS ? 1 : draw == DRAW_LINES ? 2 : 3;
        pen_device_dispatch(gpu, "passes/raster_cull.wgsl:place", 0, PEN_WITH_ARGS(step, args),
                            raster->cluster_counts[draw] > 0, 1);
    }
    pen_device_dispatch(gpu, "passes/raster_cull.wgsl:write_list", 0, PEN_WITH_ARGS(step, args),
                        columns, rows);
}

void pen_raster_draw(const pen_raster *raster, pen_device *gpu, const pen_frame_uniform *frame,
                     pen_step step, pen_features features) {
    pen_texture_shape shape = {.format = PEN_TEXEL_RG32_UINT,
                               .width = frame->size[0],
                               .height = frame->size[1],
                               .drawn_to = true};
    pen_device_texture(gpu, "visibility", shape);
    shape.format = PEN_TEXEL_DEPTH32;
    pen_device_texture(gpu, "raster_depth", shape);

    pen_draw draws[PEN_RASTER_DRAWS];
    size_t count = 0;
    for (int draw = 0; draw < PEN_RASTER_DRAWS; draw++)
        if (raster->cluster_counts[draw])
            draws[count++] = draw_state(draw, features);
    pen_raster_args args = {0};
    set_orthographic_range(frame, args.depth_range);
    cull_primitives(raster, gpu, step, args);
    pen_device_pass(gpu, "visibility");
    pen_device_draw(gpu, "visibility", "raster_depth", draws, count, PEN_WITH_ARGS(step, args));
}

void pen_raster_release(pen_raster *raster) {
    free(raster->draw_of_instance.items);
    free(raster->clusters.items);
    *raster = (pen_raster){0};
}
