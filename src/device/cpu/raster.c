/* A rasteriser, for the lines and points that no ray can meet. A batch of primitives has its
 * vertices shaded in parallel; then each band of rows takes those that touch it, in their order. */
#include "device/cpu/commands.h"

#include "base/cancel.h"

#include <math.h>
#include <stdalign.h>

enum { BATCH = 1 << 15, PRIMITIVES_IN_JOB = 256, BAND_ROWS = 16 };

typedef union word {
    float number;
    uint32_t bits;
} word;

/* Pixels from `low` up to, but not including, `high`. */
typedef struct rectangle {
    uint16_t low[2], high[2];
} rectangle;

typedef struct batch {
    const pen_cpu_command *command;
    uint32_t corners, outputs, first_vertex, count;
    double size[2];
    word *vertices;    /* each starts with x w, y w, z and w, where x and y are in pixels */
    rectangle *bounds; /* of each primitive */
} batch;

typedef struct lane_block {
    alignas(64) word words[(PEN_CPU_MOST_VARYINGS + 1) * PEN_CPU_MOST_LANES];
} lane_block;

enum { X, Y, Z, W };

static const word *vertex_of(const batch *b, size_t primitive, size_t corner) {
    return b->vertices + (primitive * b->corners + corner) * b->outputs;
}

/* ---- Vertices ---- */

static rectangle bound(const batch *b, size_t primitive) {
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    bool any_visible = false;
    for (uint32_t corner = 0; corner < b->corners; corner++) {
        const word *v = vertex_of(b, primitive, corner);
        any_visible |= v[Z].number <= v[W].number;
        for (int axis = 0; axis < 2; axis++) {
            /* From behind the eye, an edge may run out of any side. */
            const bool in_front = v[W].number > 0;
            const double place = in_front ? (double)v[axis].number / v[W].number : 0;
            low[axis] = fmin(low[axis], in_front ? place : 0);
            high[axis] = fmax(high[axis], in_front ? place : b->size[axis]);
        }
    }
    /* A triangle covers pixels' centres, and a line or a point the pixels that it lies in. */
    const double reach = b->corners == 3 ? 0.499 : 0;
    rectangle box = {{0}, {0}};
    for (int axis = 0; axis < 2 && any_visible; axis++) {
        box.low[axis] = (uint16_t)fmin(fmax(low[axis] + reach, 0), b->size[axis]);
        box.high[axis] = (uint16_t)fmin(fmax(high[axis] - reach + 1, 0), b->size[axis]);
    }
    return box;
}

static void shade_vertices(void *context, size_t job) {
    const batch *b = context;
    const uint32_t lanes = b->command->lanes, first = (uint32_t)job * PRIMITIVES_IN_JOB;
    const uint32_t end = PEN_MIN(first + PRIMITIVES_IN_JOB, b->count);
    const unsigned mode = pen_cpu_enter_float_mode();
    lane_block in, out;
    for (uint32_t vertex = first * b->corners; vertex < end * b->corners; vertex += lanes) {
        const uint32_t count = PEN_MIN(end * b->corners - vertex, lanes);
        for (uint32_t lane = 0; lane < lanes; lane++)
            in.words[lane].bits = b->first_vertex + vertex + lane;
        b->command->draw.vertex->stage(b->command->context, count, &in, &out);
        for (uint32_t lane = 0; lane < count; lane++) {
            word *v = b->vertices + (size_t)(vertex + lane) * b->outputs;
            for (uint32_t i = 0; i < b->outputs; i++)
                v[i] = out.words[i * lanes + lane];
            v[X].number = (float)(((double)v[W].number + v[X].number) * b->size[X] / 2);
            v[Y].number = (float)(((double)v[W].number - v[Y].number) * b->size[Y] / 2);
        }
    }
    for (uint32_t primitive = first; primitive < end; primitive++)
        b->bounds[primitive] = bound(b, primitive);
    pen_cpu_restore_float_mode(mode);
}

/* ---- Fragments ---- */

/* Those that wait for the fragment shader. */
typedef struct fragments {
    const batch *batch;
    uint32_t count;
    size_t pixels[PEN_CPU_MOST_LANES];
    lane_block in;
} fragments;

static word *texel_of(const pen_cpu_resource *texture, size_t pixel) {
    return (word *)(texture->words + PEN_CPU_MARGIN_WORDS + pixel * texture->texel_words);
}

static bool passes_test(const pen_cpu_command *command, size_t pixel, float depth) {
    const pen_depth_test test = command->draw.state.depth_test;
    const float old = texel_of(command->draw.depth, pixel)->number;
    return test == PEN_DEPTH_ALWAYS || depth > old ||
           (test == PEN_DEPTH_GREATER_OR_EQUAL && depth == old);
}

static void shade_fragments(fragments *waiting) {
    const pen_cpu_command *command = waiting->batch->command;
    const uint32_t lanes = command->lanes, channels = command->draw.fragment->outputs - 1;
    lane_block out;
    if (waiting->count)
        command->draw.fragment->stage(command->context, waiting->count, &waiting->in, &out);
    for (uint32_t lane = 0; lane < waiting->count; lane++) {
        const size_t pixel = waiting->pixels[lane];
        const float depth = waiting->in.words[Z * lanes + lane].number;
        if (!out.words[channels * lanes + lane].bits || !passes_test(command, pixel, depth))
            continue;
        texel_of(command->draw.depth, pixel)->number = depth;
        for (uint32_t i = 0; i < PEN_MIN(channels, command->draw.color->texel_words); i++)
            texel_of(command->draw.color, pixel)[i] = out.words[i * lanes + lane];
    }
    waiting->count = 0;
}

static double blend(const batch *b, size_t primitive, const double *weights, uint32_t output) {
    double sum = 0;
    for (uint32_t corner = 0; corner < b->corners; corner++)
        sum += weights[corner] * vertex_of(b, primitive, corner)[output].number;
    return sum;
}

/* The corners' weights are those in space, and add up to 1. */
static void add_fragment(fragments *waiting, size_t primitive, uint32_t x, uint32_t y,
                         const double *weights) {
    const batch *b = waiting->batch;
    const double w = blend(b, primitive, weights, W), depth = blend(b, primitive, weights, Z) / w;
    const size_t pixel = (size_t)y * b->command->draw.depth->width + x;
    if (!(w > 0 && depth >= 0 && depth <= 1) || !passes_test(b->command, pixel, (float)depth))
        return;
    const double position[] = {x + 0.5, y + 0.5, depth, 1 / w};
    for (uint32_t i = 0; i < b->outputs; i++) {
        word *input = &waiting->in.words[i * b->command->lanes + waiting->count];
        if (b->command->draw.vertex->flat >> i & 1)
            *input = vertex_of(b, primitive, 0)[i];
        else
            input->number = (float)(i <= W ? position[i] : blend(b, primitive, weights, i));
    }
    waiting->pixels[waiting->count++] = pixel;
    if (waiting->count == b->command->lanes)
        shade_fragments(waiting);
}

/* ---- Primitives ---- */

/* In homogeneous coordinates, which need no clipping (Olano and Greer 1997). The triangle across an
 * edge gets the exact opposite of its function, so no pixel is missed or drawn twice. */
static void draw_triangle(fragments *waiting, size_t primitive, rectangle box) {
    const batch *b = waiting->batch;
    double edges[3][3];
    for (size_t i = 0; i < 3; i++) {
        const word *p = vertex_of(b, primitive, (i + 1) % 3),
                   *q = vertex_of(b, primitive, (i + 2) % 3);
        edges[i][0] = (double)p[Y].number * q[W].number - (double)p[W].number * q[Y].number;
        edges[i][1] = (double)p[W].number * q[X].number - (double)p[X].number * q[W].number;
        edges[i][2] = (double)p[X].number * q[Y].number - (double)p[Y].number * q[X].number;
    }
    const word *first = vertex_of(b, primitive, 0);
    const double area = edges[0][0] * first[X].number + edges[0][1] * first[Y].number +
                        edges[0][2] * first[W].number;
    if (!(area < 0 || (area > 0 && !b->command->draw.state.culls_back)))
        return;
    const double side = area < 0 ? -1 : 1;
    for (uint32_t y = box.low[Y]; y < box.high[Y]; y++) {
        for (uint32_t x = box.low[X]; x < box.high[X]; x++) {
            double weights[3], sum = 0;
            bool inside = true;
            for (size_t i = 0; i < 3 && inside; i++) {
                const double *edge = edges[i];
                sum += weights[i] = side * (edge[0] * (x + 0.5) + edge[1] * (y + 0.5) + edge[2]);
                const bool is_top_left = side * (edge[0] != 0 ? edge[0] : edge[1]) > 0;
                inside = weights[i] > 0 || (weights[i] == 0 && is_top_left);
            }
            if (inside)
                add_fragment(waiting, primitive, x, y,
                             (double[]){weights[0] / sum, weights[1] / sum, weights[2] / sum});
        }
    }
}

/* Where the part of a line that lies beyond the near plane starts and ends. */
typedef struct line_end {
    double share; /* of the way to the second vertex */
    double place[2], w;
} line_end;

static line_end end_of_line(const batch *b, size_t primitive, size_t corner) {
    const word *p = vertex_of(b, primitive, 0), *q = vertex_of(b, primitive, 1);
    const double past[2] = {(double)p[W].number - p[Z].number, (double)q[W].number - q[Z].number};
    const double share = past[corner] >= 0 ? (double)corner : past[0] / (past[0] - past[1]);
    const double weights[3] = {1 - share, share}, w = blend(b, primitive, weights, W);
    return (line_end){
        share, {blend(b, primitive, weights, X) / w, blend(b, primitive, weights, Y) / w}, w};
}

/* As Vulkan's strict lines: the centres of pixels within a rectangle that is one pixel wide. */
static void draw_line(fragments *waiting, size_t primitive, rectangle box) {
    const line_end p = end_of_line(waiting->batch, primitive, 0),
                   q = end_of_line(waiting->batch, primitive, 1);
    const double run[2] = {q.place[X] - p.place[X], q.place[Y] - p.place[Y]};
    const double length_squared = run[X] * run[X] + run[Y] * run[Y];
    const int along = fabs(run[Y]) > fabs(run[X]), across = !along;
    const double half_height = 0.5 * sqrt(length_squared) / fabs(run[along]);
    for (uint32_t step = box.low[along]; step < box.high[along] && length_squared > 0; step++) {
        const double gone = step + 0.5 - p.place[along];
        const double middle = p.place[across] + gone * run[across] / run[along] - 0.5;
        const double low = fmax(ceil(middle - half_height), box.low[across]);
        const double high = fmin(ceil(middle + half_height), box.high[across]);
        for (uint32_t side = low < high ? (uint32_t)low : UINT32_MAX; side < high; side++) {
            const double t =
                (gone * run[along] + (side + 0.5 - p.place[across]) * run[across]) / length_squared;
            const double share = p.share + (q.share - p.share) * t * p.w / (q.w + t * (p.w - q.w));
            if (t >= 0 && t < 1)
                add_fragment(waiting, primitive, along == X ? step : side, along == X ? side : step,
                             (double[3]){1 - share, share});
        }
    }
}

static void draw_band(void *context, size_t band) {
    const batch *b = context;
    const uint16_t top = (uint16_t)(band * BAND_ROWS), bottom = top + BAND_ROWS;
    const unsigned mode = pen_cpu_enter_float_mode();
    fragments waiting = {.batch = b};
    for (size_t primitive = 0; primitive < b->count; primitive++) {
        rectangle box = b->bounds[primitive];
        box.low[Y] = PEN_MAX(box.low[Y], top);
        box.high[Y] = PEN_MIN(box.high[Y], bottom);
        if (box.low[Y] >= box.high[Y] || box.low[X] >= box.high[X])
            continue;
        if (b->corners == 3)
            draw_triangle(&waiting, primitive, box);
        else if (b->corners == 2)
            draw_line(&waiting, primitive, box);
        else
            add_fragment(&waiting, primitive, box.low[X], box.low[Y], (double[3]){1});
    }
    shade_fragments(&waiting);
    pen_cpu_restore_float_mode(mode);
}

bool pen_cpu_rasterise(const pen_cpu_command *command, const atomic_bool *cancelled) {
    const uint32_t topology = command->draw.state.topology;
    const pen_cpu_resource *target = command->draw.depth;
    batch b = {.command = command,
               .corners = topology == PEN_TOPOLOGY_POINTS  ? 1
                          : topology == PEN_TOPOLOGY_LINES ? 2
                                                           : 3,
               .outputs = command->draw.vertex->outputs,
               .size = {target->width, target->height}};
    const uint32_t total = command->counts[0] / b.corners;
    b.vertices = malloc(sizeof(word) * BATCH * b.corners * b.outputs);
    b.bounds = malloc(sizeof(rectangle) * BATCH);
    const bool has_room = b.vertices && b.bounds;
    for (uint32_t done = 0; has_room && done < total && !*cancelled && !pen_is_cancelled();
         done += b.count) {
        b.first_vertex = command->counts[2] + done * b.corners;
        b.count = PEN_MIN(total - done, BATCH);
        pen_parallel_for(pen_divide_up(b.count, PRIMITIVES_IN_JOB), shade_vertices, &b);
        pen_parallel_for(pen_divide_up(target->height, BAND_ROWS), draw_band, &b);
    }
    free(b.vertices);
    free(b.bounds);
    return has_room;
}
