#include "subject.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A sample decides what to do. All facets are read only if there is something to leave out. */
enum { SAMPLED_FACETS = 1 << 13, READ_FACETS = 1 << 23 };

typedef struct finder {
    facet_source source;
    subject *found;
    box reach; /* a facet belongs to the subject if it lies wholly in this */
    bool leaves_out, failed;
    app_error *error;
} finder;

static bool holds(const box *outer, const box *inner) {
    for (int axis = 0; axis < 3; axis++)
        if (inner->low[axis] < outer->low[axis] || inner->high[axis] > outer->high[axis])
            return false;
    return true;
}

static bool belongs(const finder *search, const facet *one) {
    box bounds = facet_bounds(one);
    return !search->source.pieces.items[one->piece].left_out && holds(&search->reach, &bounds);
}

static box grown(box bounds, double by) {
    for (int axis = 0; axis < 3; axis++)
        bounds.low[axis] -= by, bounds.high[axis] += by;
    return bounds;
}

static void narrow(finder *search, box to) {
    for (int axis = 0; axis < 3; axis++) {
        search->reach.low[axis] = fmax(search->reach.low[axis], to.low[axis]);
        search->reach.high[axis] = fmin(search->reach.high[axis], to.high[axis]);
    }
    search->leaves_out = true;
}

static void keep_facet(void *user, const facet *one) {
    finder *search = user;
    search->failed = search->failed || !APP_PUSH(search->found->facets, search->error, *one);
}

/* ---- Stray pieces: a small part of the whole, beyond a wide gap ---- */

/* Shells around the middle, each this many to a doubling of the distance. */
enum { SHELLS = 128, SHELLS_TO_DOUBLE = 2, GAP_SHELLS = 3, WIDE_GAP_SHELLS = 10 };

typedef struct shells {
    const finder *search;
    double middle[3], outermost;
    double by_count, by_area; /* what makes a facet's weight and area shares of the whole */
    double share[SHELLS];     /* of what ends in each */
    bool is_crossed[SHELLS];  /* by a triangle or a line */
} shells;

static int shell_at(const shells *around, double distance) {
    int exponent = 0;
    double fraction = frexp(distance / around->outermost, &exponent);
    int shell = SHELLS - 3 + SHELLS_TO_DOUBLE * exponent + (fraction > M_SQRT1_2);
    return fraction == 0 || shell < 0 ? 0 : shell < SHELLS ? shell : SHELLS - 1;
}

static double radius_of(const shells *around, int shell) {
    return around->outermost * exp2((double)(shell - SHELLS + 2) / SHELLS_TO_DOUBLE);
}

static void count_in_shells(void *user, const facet *one) {
    shells *around = user;
    if (!belongs(around->search, one))
        return;
    box bounds = facet_bounds(one);
    double nearest = box_distance(&bounds, around->middle), size = box_diagonal(&bounds);
    int last = shell_at(around, nearest + size);
    around->share[last] += one->weight * (around->by_count + one->area * around->by_area);
    for (int shell = shell_at(around, nearest); size > 0 && shell <= last; shell++)
        around->is_crossed[shell] = true;
}

/* The last shell of the main body, or -1 if that is all there is. A point cloud's outliers leave
 * no shell quite empty. */
static int find_gap(const shells *around) {
    double total = 0, inside = 0;
    int outer = 0;
    for (int shell = 0; shell < SHELLS; shell++) {
        total += around->share[shell];
        outer = around->share[shell] > 0 ? shell : outer;
    }
    for (int shell = 0; shell + GAP_SHELLS + 2 <= outer; shell++) {
        inside += around->share[shell];
        int gap = 0;
        while (shell + gap < outer && !around->is_crossed[shell + gap + 1] &&
               around->share[shell + gap + 1] < 0.002 * total)
            gap++;
        if (shell && ((gap >= GAP_SHELLS && inside > 0.7 * total) ||
                      (gap >= WIDE_GAP_SHELLS && inside > 0.3 * total)))
            return shell;
    }
    return -1;
}

/* The corner of a sampled facet that has the least distance, in all, to some of the others. */
static void find_middle(const finder *search, double middle[3]) {
    enum { TRIED = 24 };
    const facet *facets = search->found->facets.items;
    const size_t count = search->found->facets.count;
    const double *tried[TRIED];
    size_t kept = 0, taken = 0;
    for (size_t i = 0; i < count; i++)
        kept += belongs(search, &facets[i]);
    for (size_t i = 0, passed = 0; i < count && taken < TRIED; i++)
        if (belongs(search, &facets[i]) && passed++ * TRIED >= taken * kept)
            tried[taken++] = facets[i].corners[0];
    double least = INFINITY;
    for (size_t a = 0; a < taken; a++) {
        double sum = 0;
        for (size_t b = 0; b < taken; b++)
            for (int axis = 0; axis < 3; axis++)
                sum += fabs(tried[a][axis] - tried[b][axis]);
        if (sum < least) {
            least = sum;
            memcpy(middle, tried[a], 3 * sizeof *middle);
        }
    }
}

static void leave_out_strays(finder *search, double scene_size) {
    const facet *first = search->found->facets.items, *end = first + search->found->facets.count;
    double count = 0, area = 0;
    box sampled = BOX_EMPTY;
    for (const facet *one = first; one < end; one++) {
        if (!belongs(search, one))
            continue;
        box bounds = facet_bounds(one);
        box_join(&sampled, &bounds);
        count += one->weight, area += one->weight * one->area;
    }
    if (count == 0 || scene_size == 0)
        return;
    shells empty = {search, .outermost = scene_size, .by_count = 1 / count,
                    .by_area = area > 0 ? 1 / area : 0};
    find_middle(search, empty.middle);
    shells around = empty;
    for (const facet *one = first; one < end; one++)
        count_in_shells(&around, one);
    /* A sample can miss a stray piece, or the cord that a lamp hangs from. */
    if (search->source.count > SAMPLED_FACETS &&
        (find_gap(&around) >= 0 || scene_size > 4 * box_diagonal(&sampled))) {
        around = empty;
        facets_visit(&search->source, READ_FACETS, count_in_shells, &around);
        search->leaves_out = true;
    }
    int last = find_gap(&around);
    if (last < 0)
        return;
    box middle = BOX_EMPTY;
    box_add(&middle, around.middle);
    narrow(search, grown(middle, radius_of(&around, last + 1)));
    search->found->has_strays = true;
}

/* ---- Backdrops: a floor, a wall or a dome that is far larger than what stands before it ---- */

/* A piece, or its largest facets, or the rest of them: a mesh may hold its own ground. */
typedef struct part {
    box bounds;
    double size, volume;           /* which is negative if its faces turn inwards */
    double count, area, facing[3]; /* sums over its facets; the last of their normals */
    uint32_t piece;
    bool is_whole;
} part;

typedef APP_LIST(part) part_list;

static void add_to_part(part *to, const facet *one, const box *bounds, const box *piece_bounds) {
    box_join(&to->bounds, bounds);
    to->count += one->weight, to->area += one->weight * one->area;
    for (int axis = 0; axis < 3; axis++) {
        to->facing[axis] += one->weight * one->normal[axis];
        to->volume +=
            one->weight * one->normal[axis] / 3 *
            (one->corners[0][axis] - (piece_bounds->low[axis] + piece_bounds->high[axis]) / 2);
    }
}

/* Parts a piece into the facets that are larger than `least`, and the others. */
static void split(const finder *search, const facet *first, const facet *end, const box *all,
                  double least, part *large, part *small) {
    *large = *small = (part){BOX_EMPTY, .piece = first->piece};
    for (const facet *one = first; one < end; one++) {
        box bounds = facet_bounds(one);
        if (belongs(search, one))
            add_to_part(box_diagonal(&bounds) > least ? large : small, one, &bounds, all);
    }
    large->size = box_diagonal(&large->bounds), small->size = box_diagonal(&small->bounds);
}

static bool add_parts(const finder *search, const facet *first, const facet *end,
                      part_list *parts) {
    box all = BOX_EMPTY;
    for (const facet *one = first; one < end; one++)
        for (int corner = 0; corner < 3 && belongs(search, one); corner++)
            box_add(&all, one->corners[corner]);
    const double size = box_diagonal(&all);
    part large, small;
    /* Beside a finely divided ground, the rest must be more than a few slivers. */
    for (int times = 4; times <= 1024; times *= 4) {
        split(search, first, end, &all, size / times, &large, &small);
        if (small.size == 0 || (times > 4 && small.count < large.count / 8))
            break;
        if (small.size < size / 4)
            return APP_PUSH(*parts, search->error, large) && APP_PUSH(*parts, search->error, small);
    }
    split(search, first, end, &all, INFINITY, &large, &small);
    small.is_whole = true;
    return all.low[0] > all.high[0] || APP_PUSH(*parts, search->error, small);
}

static int compare_sizes(const void *first, const void *second) {
    const part *a = first, *b = second;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size)
                              : (a->piece > b->piece) - (a->piece < b->piece);
}

/* How far the sides of the part stand from the middle of the rest, or 0 if it is no dome. */
static double room_within(const part *dome, const piece *made_of, const box *rest) {
    double room = INFINITY, volume = 1;
    int low_sides = 0;
    for (int axis = 0; axis < 3; axis++) {
        double middle = (rest->low[axis] + rest->high[axis]) / 2,
               width = dome->bounds.high[axis] - dome->bounds.low[axis];
        double below = middle - dome->bounds.low[axis], above = dome->bounds.high[axis] - middle;
        /* A half dome's open side is at the ground. */
        bool stands_low = axis && below < width / 5;
        low_sides += stands_low;
        if (width < dome->size / 8 || above < width / 5 || (below < width / 5 && !stands_low))
            return 0;
        room = fmin(room, stands_low ? above : fmin(below, above));
        volume *= width;
    }
    double ratio = dome->size / box_diagonal(rest);
    bool is_sky = made_of->is_unlit || made_of->glow > 0;
    bool faces_in = dome->volume<-0.3 * volume, is_hull = dome->volume> 0.3 * volume &&
                    made_of->is_double_sided;
    return low_sides < 2 && ((is_sky && (faces_in || is_hull)) || (faces_in && ratio > 12) ||
                             (is_hull && ratio > 40))
               ? room
               : 0;
}

/* Whether the part is a thin sheet from which the rest stands out, as a label or a button does not.
 */
static bool is_sheet_behind(const part *sheet, const box *rest) {
    const double rest_size = box_diagonal(rest);
    for (int axis = 0; axis < 3; axis++) {
        double thickness = sheet->bounds.high[axis] - sheet->bounds.low[axis];
        double other = sheet->bounds.high[(axis + 1) % 3] - sheet->bounds.low[(axis + 1) % 3];
        double third = sheet->bounds.high[(axis + 2) % 3] - sheet->bounds.low[(axis + 2) % 3];
        double stands_out = fmax(rest->high[axis] - sheet->bounds.high[axis],
                                 sheet->bounds.low[axis] - rest->low[axis]);
        bool is_thin = thickness < 0.005 * sheet->size ||
                       (thickness < 0.1 * sheet->size && sheet->size > 30 * rest_size);
        if (is_thin && fmin(other, third) > 3 * rest_size && sheet->size > 8 * rest_size &&
            (stands_out > 0.1 * rest_size || sheet->size > 30 * rest_size))
            return true;
    }
    return false;
}

/* Whether the part is a sheet that curves up around the rest, as a studio's sweep or a valley does.
 */
static bool is_sweep_around(const part *sheet, const box *rest) {
    const double rest_size = box_diagonal(rest);
    const box roomy = grown(sheet->bounds, rest_size / 10);
    for (int axis = 0; axis < 3; axis++)
        if (sheet->bounds.high[axis] - sheet->bounds.low[axis] < rest_size)
            return false;
    return sheet->size > 20 * rest_size && holds(&roomy, rest) &&
           hypot(hypot(sheet->facing[0], sheet->facing[1]), sheet->facing[2]) > sheet->area / 2;
}

/* Whether the largest `count` parts are all backdrops to the rest. */
static bool take_as_backdrops(finder *search, const part *parts, size_t count, const box *rest,
                              bool needs_dome) {
    bool shines = false;
    const double rest_size = box_diagonal(rest);
    double room = INFINITY;
    if (rest_size == 0 || parts[count - 1].size < 2.5 * rest_size)
        return false;
    for (size_t i = 0; i < count; i++) {
        const piece *made_of = &search->source.pieces.items[parts[i].piece];
        double within = room_within(&parts[i], made_of, rest);
        shines |= within > 0 && (made_of->is_unlit || made_of->glow > 0);
        if (within > 0)
            room = fmin(room, within);
        else if (!is_sheet_behind(&parts[i], rest) && !is_sweep_around(&parts[i], rest))
            return false;
    }
    if (needs_dome && !isfinite(room))
        return false;
    for (size_t i = 0; i < count; i++)
        search->source.pieces.items[parts[i].piece].left_out = parts[i].is_whole;
    /* The rest's bounds may be those of a sample. */
    narrow(search, grown(*rest, rest_size / 2));
    search->found->dome_radius = isfinite(room) ? room : 0;
    search->found->dome_is_dark = isfinite(room) && !shines;
    return true;
}

/* True if it left any out. */
static bool leave_out_backdrops(finder *search, bool needs_dome) {
    enum { MOST_BACKDROPS = 12 };
    const facet *first = search->found->facets.items, *end = first + search->found->facets.count;
    part_list parts = {0};
    for (const facet *next = first; first < end && !search->failed; first = next) {
        while (next < end && next->piece == first->piece)
            next++;
        search->failed = !add_parts(search, first, next, &parts);
    }
    bool found = false;
    if (parts.count > 1 && !search->failed) {
        qsort(parts.items, parts.count, sizeof *parts.items, compare_sizes);
        box rest = BOX_EMPTY;
        for (size_t count = parts.count - 1; count && !found; count--) {
            box_join(&rest, &parts.items[count].bounds);
            found = count <= MOST_BACKDROPS &&
                    take_as_backdrops(search, parts.items, count, &rest, needs_dome);
        }
    }
    free(parts.items);
    return found;
}

/* ---- The outline ---- */

enum { GRID = 256 }; /* a point is kept for each cell of so many a side */

typedef struct outliner {
    finder *search;
    box bounds;
    uint8_t *taken;
    APP_LIST(float) points;
} outliner;

static void add_to_bounds(void *user, const facet *one) {
    outliner *out = user;
    for (int corner = 0; corner < 3 && belongs(out->search, one); corner++)
        box_add(&out->bounds, one->corners[corner]);
}

static void add_to_outline(void *user, const facet *one) {
    outliner *out = user;
    if (!belongs(out->search, one))
        return;
    for (int corner = 0; corner < 3; corner++) {
        const double *point = one->corners[corner];
        size_t cell = 0;
        for (int axis = 0; axis < 3; axis++) {
            double width = out->bounds.high[axis] - out->bounds.low[axis];
            cell =
                cell * GRID +
                (width > 0 ? (size_t)((point[axis] - out->bounds.low[axis]) / width * (GRID - 0.5))
                           : 0);
        }
        if (out->taken[cell / 8] >> cell % 8 & 1)
            continue;
        out->taken[cell / 8] |= (uint8_t)(1 << cell % 8);
        for (int axis = 0; axis < 3 && !out->search->failed; axis++)
            out->search->failed =
                !APP_PUSH(out->points, out->search->error,
                          (float)(point[axis] - out->search->found->origin[axis]));
    }
}

static bool make_outline(outliner *out) {
    subject *found = out->search->found;
    app_error *error = out->search->error;
    if (!(out->taken = calloc((size_t)GRID * GRID, GRID / 8)))
        return app_out_of_memory(error);
    facets_visit(&out->search->source, READ_FACETS, add_to_outline, out);
    pen_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .topology = PEN_TOPOLOGY_POINTS,
                          .vertex_count = (uint32_t)(out->points.count / 3),
                          .positions = out->points.items};
    pen_instance_desc instance = PEN_INSTANCE_DESC_INIT;
    bool ok = !out->search->failed && app_check(pen_scene_create(&found->outline), error) &&
              app_check(pen_scene_add_mesh(found->outline, &mesh, &instance.mesh), error) &&
              app_check(pen_scene_add_instances(found->outline, &instance, 1, NULL), error);
    for (int axis = 0; axis < 3; axis++) {
        found->bounds.bounds_min[axis] = (float)(out->bounds.low[axis] - found->origin[axis]);
        found->bounds.bounds_max[axis] = (float)(out->bounds.high[axis] - found->origin[axis]);
    }
    free(out->taken);
    free(out->points.items);
    return ok;
}

static bool is_remote(const box *bounds) {
    return box_distance(bounds, (double[3]){0}) > 1e4 * box_diagonal(bounds);
}

/* The scene itself serves, and is fitted exactly, unless the subject is clearly less. */
static bool outline_if_less(finder *search, const box *scene_bounds) {
    if (!search->leaves_out && search->source.count > SAMPLED_FACETS && !is_remote(scene_bounds))
        return true;
    outliner out = {search, BOX_EMPTY, NULL, {0}};
    facets_visit(&search->source, READ_FACETS, add_to_bounds, &out);
    const double size = box_diagonal(&out.bounds);
    box roomy = grown(out.bounds, 0.02 * size);
    if (size == 0 || size > FLT_MAX / 8 ||
        (holds(&roomy, scene_bounds) && !is_remote(&out.bounds))) {
        search->found->has_strays = false;
        return true;
    }
    for (int axis = 0; axis < 3 && is_remote(&out.bounds); axis++)
        search->found->origin[axis] = (out.bounds.low[axis] + out.bounds.high[axis]) / 2;
    return make_outline(&out);
}

/* ---- The whole ---- */

static double mean_glow(const finder *search) {
    double area = 0, flux = 0;
    for (size_t i = 0; i < search->found->facets.count; i++) {
        const facet *one = &search->found->facets.items[i];
        area += one->weight * one->area;
        flux += one->weight * one->area * search->source.pieces.items[one->piece].glow;
    }
    return area > 0 ? flux / area : 0;
}

subject subject_of_all(const pen_scene *scene) {
    subject all = {.scene = scene, .bounds = PEN_SCENE_INFO_INIT};
    pen_scene_get_info(scene, &all.bounds);
    return all;
}

bool subject_find(const pen_scene *scene, subject *found, app_error *error) {
    *found = subject_of_all(scene);
    const float *low = found->bounds.bounds_min, *high = found->bounds.bounds_max;
    const box bounds = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    finder search = {.found = found,
                     .reach = {{-DBL_MAX, -DBL_MAX, -DBL_MAX}, {DBL_MAX, DBL_MAX, DBL_MAX}},
                     .error = error};
    search.failed = !facets_open(scene, &search.source, error);
    search.leaves_out = search.source.has_unseen;
    if (!search.failed)
        facets_visit(&search.source, SAMPLED_FACETS, keep_facet, &search);
    if (!search.failed && found->facets.count) {
        found->glow = mean_glow(&search);
        /* A sky box has so few facets that it would pass for a stray piece. */
        const bool has_dome = leave_out_backdrops(&search, true);
        if (!has_dome)
            leave_out_strays(&search, box_diagonal(&bounds));
        if (has_dome || leave_out_backdrops(&search, false))
            leave_out_strays(&search, box_diagonal(&search.reach));
        search.failed = search.failed || !outline_if_less(&search, &bounds);
    }
    found->pieces.items = search.source.pieces.items;
    found->pieces.count = search.source.pieces.count;
    if (search.failed)
        subject_free(found);
    return !search.failed;
}

void subject_free(subject *found) {
    pen_scene_destroy(found->outline);
    free(found->facets.items);
    free(found->pieces.items);
    *found = (subject){0};
}

pen_scene_info subject_world_bounds(const subject *found) {
    pen_scene_info bounds = found->bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.bounds_min[axis] = (float)(bounds.bounds_min[axis] + found->origin[axis]);
        bounds.bounds_max[axis] = (float)(bounds.bounds_max[axis] + found->origin[axis]);
    }
    return bounds;
}

bool subject_fit(const subject *found, float aspect, float margin, pen_camera_desc *camera,
                 app_error *error) {
    /* pen_scene_frame_camera() leaves this margin; a wider or narrower view leaves another. */
    static const float USUAL_MARGIN = 0.05f;
    const float zoom = (1 - 2 * margin) / (1 - 2 * USUAL_MARGIN), fov = camera->fov_y;
    if (margin != USUAL_MARGIN)
        camera->fov_y = 2 * atanf(zoom * tanf(fov / 2));
    pen_result result =
        pen_scene_frame_camera(found->outline ? found->outline : found->scene, aspect, camera);
    camera->fov_y = fov;
    camera->height /= camera->projection == PEN_PROJECTION_ORTHOGRAPHIC ? zoom : 1;
    return app_check(result, error);
}
