/* trace.wgsl on the hierarchies that the host builds, against brute force in double precision. */
#include "testing.h"

#include "render/layout/features.h"
#include "render/layout/frame.h"
#include "render/pack/geometry.h"

enum { RAYS = 4096, GROUP = 64 };
enum { CULL_SURFACES = 1, SEE_THROUGH_ONLY = 4 };

typedef struct ray {
    float origin[3], t_max, direction[3];
    uint32_t options;
} ray;

typedef struct answer {
    float t;
    uint32_t instance, primitive, hits; /* the first hit, and how many there are in all */
    float barycentrics[2], light, unused;
} answer;

static const char KERNEL[] =
    "#include \"lib/trace/trace.wgsl\"\n"
    "struct Ray { origin: vec3f, t_max: f32, direction: vec3f, options: u32 }\n"
    "struct Answer { t: f32, instance: u32, primitive: u32, hits: u32, at: vec2f, light: f32,\n"
    "                unused: f32 }\n"
    "@bind var<storage, read> rays: array<Ray>;\n"
    "@bind var<storage, read_write> answers: array<Answer>;\n"
    "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
    "    let ray = rays[id.x];\n"
    "    var hit = RayHit(0.0, NO_HIT, NO_HIT, vec2f(0.0));\n"
    "    var first = hit;\n"
    "    var hits = 0u;\n"
    "    for (; hits < 100u; hits++) {\n"
    "        hit = trace_closest(ray.origin, ray.direction, hit, ray.t_max, ray.options);\n"
    "        if hit.instance == NO_HIT { break; }\n"
    "        if hits == 0u { first = hit; }\n"
    "    }\n"
    "    answers[id.x] = Answer(first.t, first.instance, first.primitive, hits,\n"
    "        first.barycentrics, trace_shadow(ray.origin, ray.direction, ray.t_max).x, 0.0);\n"
    "}\n";

static struct {
    pen_device gpu;
    pen_geometry geometry;
    pen_scene *scene;
    uint64_t seed;
    ray rays[RAYS]; /* relative to the anchor */
    answer answers[RAYS];
} the;

static float between(double low, double high) {
    return (float)random_between(&the.seed, low, high);
}

static uint64_t upload(void) {
    uint64_t before = the.gpu.uploaded_bytes;
    assert_ok(pen_geometry_sync(&the.geometry, &the.gpu, the.scene));
    assert_ok(pen_geometry_sync_bvh(&the.geometry, &the.gpu, the.scene, true));
    return the.gpu.uploaded_bytes - before;
}

static void trace(void) {
    upload();
    pen_device_buffer(&the.gpu, "rays", sizeof the.rays);
    pen_device_buffer(&the.gpu, "answers", sizeof the.answers);
    pen_device_write(&the.gpu, "rays", 0, the.rays, sizeof the.rays);
    pen_device_dispatch(&the.gpu, KERNEL, 0, NULL, RAYS / GROUP, 1);
    assert_ok(pen_device_read(&the.gpu, "answers", the.answers, sizeof the.answers));
}

static ray ray_between(const float from[3], const float to[3]) {
    double along[3] = {(double)to[0] - from[0], (double)to[1] - from[1], (double)to[2] - from[2]};
    double length = sqrt(along[0] * along[0] + along[1] * along[1] + along[2] * along[2]);
    ray out = {.origin = {from[0], from[1], from[2]}, .t_max = 3e38f};
    for (int axis = 0; axis < 3; axis++)
        out.direction[axis] = (float)(along[axis] / length);
    return out;
}

/* ---- The reference ---- */

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

typedef struct triangle {
    double corner[3], edges[2][3];
    uint32_t instance, primitive;
    bool mirrored, double_sided, see_through, casts;
} triangle;

static size_t list_triangles(triangle *out) {
    const pen_instance *instances = the.scene->instances.items;
    size_t count = 0;
    for (uint32_t i = 0; i < the.scene->instances.count; i++) {
        const pen_instance_desc *desc = &instances[i].desc;
        const pen_mesh *mesh = pen_pool_find(&the.scene->meshes, desc->mesh.value);
        const pen_material *material = pen_pool_find(&the.scene->materials, desc->material.value);
        double m[4][3], normal[3];
        for (int k = 0; k < 12; k++)
            m[k / 3][k % 3] = desc->transform[k / 3 * 4 + k % 3];
        cross(m[0], m[1], normal);
        for (uint32_t k = 0; k < mesh->index_count / 3 && !(desc->flags & PEN_INSTANCE_HIDDEN);
             k++) {
            triangle *next = &out[count++];
            *next = (triangle){
                .instance = i,
                .primitive = k,
                .mirrored = dot(normal, m[2]) < 0,
                .double_sided = material && material->desc.flags & PEN_MATERIAL_DOUBLE_SIDED,
                .see_through = material && material->desc.alpha_mode == PEN_ALPHA_BLEND,
                .casts = !(desc->flags & PEN_INSTANCE_NO_SHADOW)};
            for (int axis = 0; axis < 3; axis++) {
                double at[3];
                for (int corner = 0; corner < 3; corner++) {
                    const float *p = mesh->positions + 3 * mesh->indices[3 * k + corner];
                    at[corner] = m[0][axis] * p[0] + m[1][axis] * p[1] + m[2][axis] * p[2];
                }
                next->corner[axis] = at[0] + m[3][axis] - the.geometry.anchor[axis];
                next->edges[0][axis] = at[1] - at[0];
                next->edges[1][axis] = at[2] - at[0];
            }
        }
    }
    return count;
}

/* Moller and Trumbore's test. False if the ray passes so near an edge that floats may differ. */
static bool brute_force(const ray *r, const triangle *triangles, size_t count, answer *out) {
    const double direction[3] = {r->direction[0], r->direction[1], r->direction[2]};
    *out = (answer){.instance = NO_HIT, .light = 1};
    for (const triangle *one = triangles; one < triangles + count; one++) {
        double from[3], p[3], q[3];
        for (int axis = 0; axis < 3; axis++)
            from[axis] = r->origin[axis] - one->corner[axis];
        cross(direction, one->edges[1], p);
        cross(from, one->edges[0], q);
        double area = dot(one->edges[0], p), u = dot(from, p) / area, v = dot(direction, q) / area;
        double t = dot(one->edges[1], q) / area, inside = fmin(fmin(u, v), 1 - u - v);
        if (!(inside > -1e-3 && t > 0 && t < r->t_max) || !isfinite(u + v))
            continue;
        if (inside < 1e-3 || (out->hits && fabs(t - out->t) < 1e-4 * t))
            return false;
        out->light = one->casts ? 0 : out->light;
        bool back = (area < 0) != one->mirrored && !one->double_sided;
        if ((r->options & CULL_SURFACES && back) ||
            (r->options & SEE_THROUGH_ONLY && !one->see_through))
            continue;
        if (!out->hits++ || t < out->t)
            *out = (answer){(float)t,  one->instance,        one->primitive,
                            out->hits, {(float)u, (float)v}, out->light,
                            0};
    }
    return true;
}

static void assert_matches_brute_force(float scale, const float center[3]) {
    upload();
    for (size_t i = 0; i < RAYS; i++) {
        float from[3], to[3];
        for (size_t axis = 0; axis < 3; axis++) {
            float shift = center[axis] - the.geometry.anchor[axis];
            from[axis] = shift + scale * between(-3, 3);
            to[axis] = i % 8 == 0 && axis != i % 3 ? from[axis] : shift + scale * between(-2, 2);
        }
        the.rays[i] = ray_between(from, to);
        the.rays[i].options = i % 11 % 8;
        the.rays[i].t_max = i % 2 ? scale * between(1, 5) : 3e38f;
    }
    trace();
    static triangle triangles[4000];
    size_t count = list_triangles(triangles), judged = 0, hits = 0;
    for (size_t i = 0; i < RAYS; i++) {
        answer want, got = the.answers[i];
        if (!brute_force(&the.rays[i], triangles, count, &want))
            continue;
        judged++;
        hits += want.hits > 0;
        assert_int_equal(got.hits, want.hits);
        assert_int_equal(got.instance, want.instance);
        assert_near(got.light, want.light, 0);
        if (!want.hits)
            continue;
        assert_int_equal(got.primitive, want.primitive);
        assert_near(got.t, want.t, 1e-3 * scale);
        assert_near(got.barycentrics[0], want.barycentrics[0], 1e-3);
        assert_near(got.barycentrics[1], want.barycentrics[1], 1e-3);
    }
    assert_true(judged > RAYS * 9 / 10 && hits > RAYS / 5);
}

/* ---- Scenes ---- */

enum { SOUP_TRIANGLES = 300, SOUP_FLOATS = 9 * SOUP_TRIANGLES };

/* Some of the triangles are points, some are lines, and some are flat along an axis. */
static void fill_soup(float *positions, float offset) {
    for (size_t i = 0; i < SOUP_TRIANGLES; i++) {
        float *p = positions + 9 * i, size = i % 50 ? 0.25f : 1;
        for (size_t axis = 0; axis < 3; axis++) {
            p[axis] = offset + between(-1, 1);
            p[3 + axis] = i % 7 == 1 ? p[axis] : p[axis] + between(-size, size);
            p[6 + axis] = i % 11 == 1 ? p[3 + axis] : p[axis] + between(-size, size);
        }
        if (i % 5 == 0)
            p[3 + i % 3] = p[6 + i % 3] = p[i % 3];
    }
}

static pen_mesh_id add_triangles(const float *positions, uint32_t count) {
    pen_mesh_desc desc = {
        .struct_size = sizeof desc, .vertex_count = 3 * count, .positions = positions};
    pen_mesh_id id;
    assert_ok(pen_scene_add_mesh(the.scene, &desc, &id));
    return id;
}

static pen_mesh_id add_soup(float offset) {
    float positions[SOUP_FLOATS];
    fill_soup(positions, offset);
    return add_triangles(positions, SOUP_TRIANGLES);
}

static pen_mesh_id add_shape(uint32_t shape, float size) {
    pen_shape_desc desc = {.struct_size = sizeof desc, .shape = shape, .size = {size, size, size}};
    pen_mesh_id id;
    assert_ok(pen_scene_add_shape(the.scene, &desc, &id));
    return id;
}

static pen_instance_id add_instance(pen_instance_desc desc) {
    desc.struct_size = sizeof desc;
    pen_instance_id id;
    assert_ok(pen_scene_add_instances(the.scene, &desc, 1, &id));
    return id;
}

/* Sheared, and mirrored half of the time. */
static void random_transform(float m[16], float scale, const float center[3]) {
    memset(m, 0, 16 * sizeof *m);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            m[4 * column + row] = scale * between(-0.3, 0.3);
        m[4 * ((row + 1) % 3) + row] = between(0, 1) < 0.5f ? scale : -scale;
        m[12 + row] = center[row] + scale * between(-1.5, 1.5);
    }
    m[15] = 1;
}

enum { SCATTERED = 12 };

static void scatter(float scale, const float center[3], pen_mesh_id meshes[2],
                    pen_instance_id *ids) {
    pen_material_id materials[3] = {{0}};
    pen_material_desc material = PEN_MATERIAL_DESC_INIT;
    material.flags = PEN_MATERIAL_DOUBLE_SIDED;
    assert_ok(pen_scene_add_material(the.scene, &material, NULL, &materials[1]));
    material.flags = 0;
    material.alpha_mode = PEN_ALPHA_BLEND;
    assert_ok(pen_scene_add_material(the.scene, &material, NULL, &materials[2]));
    meshes[0] = add_soup(0);
    meshes[1] = add_soup(0);
    for (int i = 0; i < SCATTERED; i++) {
        pen_instance_desc desc = {.mesh = meshes[i % 2], .material = materials[i % 3]};
        desc.flags = i == 4 ? PEN_INSTANCE_HIDDEN : i % 5 == 0 ? PEN_INSTANCE_NO_SHADOW : 0;
        random_transform(desc.transform, scale, center);
        ids[i] = add_instance(desc);
    }
}

static int new_scene(void **state) {
    (void)state;
    pen_scene_destroy(the.scene);
    the.seed = 1;
    return (int)pen_scene_create(&the.scene);
}

/* ---- Tests ---- */

static const float ORIGIN[3] = {0};

static void random_meshes_at_any_scale_and_place(void **state) {
    const struct {
        float scale, center[3];
    } cases[] = {{1, {0}}, {0.001f, {0}}, {100000, {0}}, {1, {1e5f, -2e4f, 3e3f}}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        new_scene(state);
        the.seed += i;
        scatter(cases[i].scale, cases[i].center, (pen_mesh_id[2]){0},
                (pen_instance_id[SCATTERED]){0});
        assert_matches_brute_force(cases[i].scale, cases[i].center);
    }
}

static void a_mesh_far_from_its_own_origin(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++)
        add_instance((pen_instance_desc){.mesh = add_soup(20000)});
    assert_matches_brute_force(0.6f, (float[3]){20000, 20000, 20000});
}

static void moved_deformed_and_removed_things(void **state) {
    (void)state;
    pen_mesh_id meshes[2];
    pen_instance_id ids[SCATTERED];
    scatter(1, ORIGIN, meshes, ids);
    upload();
    assert_int_equal(upload(), 0);

    float m[16], positions[SOUP_FLOATS];
    random_transform(m, 1, ORIGIN);
    assert_ok(pen_scene_set_instance_transforms(the.scene, &ids[3], 1, m, 0));
    assert_in_range(upload(), 1,
                    sizeof(pen_device_instance) + 2 * SCATTERED * (the.gpu.limits.lanes ? 96 : 48));
    assert_matches_brute_force(1, ORIGIN);

    /* A slight bend is refitted, and a wholly new shape is rebuilt. */
    const pen_mesh *mesh = pen_pool_find(&the.scene->meshes, meshes[0].value);
    for (size_t i = 0; i < SOUP_FLOATS; i++)
        positions[i] = mesh->positions[i] * (1 + 0.1f * mesh->positions[i / 3 * 3]);
    assert_ok(pen_scene_set_mesh_vertices(the.scene, meshes[0], positions, NULL, NULL));
    assert_matches_brute_force(1, ORIGIN);
    fill_soup(positions, 0);
    assert_ok(pen_scene_set_mesh_vertices(the.scene, meshes[0], positions, NULL, NULL));
    assert_matches_brute_force(1, ORIGIN);

    for (int i = 0; i < SCATTERED; i += 2)
        assert_ok(pen_scene_remove_instances(the.scene, &ids[i], 1));
    assert_ok(pen_scene_remove_mesh(the.scene, meshes[0]));
    add_instance((pen_instance_desc){.mesh = add_soup(0.5f)});
    assert_matches_brute_force(1, ORIGIN);
}

static void swapping_meshes_reuses_their_room(void **state) {
    (void)state;
    pen_mesh_id meshes[3];
    pen_instance_id ids[3];
    uint32_t allocations = 0;
    for (size_t round = 0; round < 200; round++) {
        size_t at = round < 3 ? round : (size_t)between(0, 2.99);
        if (round >= 3) {
            assert_ok(pen_scene_remove_instances(the.scene, &ids[at], 1));
            assert_ok(pen_scene_remove_mesh(the.scene, meshes[at]));
        }
        meshes[at] = add_soup(0);
        ids[at] = add_instance((pen_instance_desc){.mesh = meshes[at]});
        upload();
        allocations = round == 50 ? the.gpu.allocations : allocations;
    }
    assert_int_equal(the.gpu.allocations, allocations);
    assert_matches_brute_force(0.6f, ORIGIN);
}

static void a_heap_of_several_pages_and_one_too_large(void **state) {
    (void)state;
    pen_device_limits limits = the.gpu.limits;
    pen_device_drop(&the.gpu, "geometry");
    the.gpu.limits.binding_bytes = sizeof the.rays;
    the.gpu.limits.storage_buffers = 10;
    for (int i = 0; i < 4; i++)
        add_soup(0);
    scatter(1, ORIGIN, (pen_mesh_id[2]){0}, (pen_instance_id[SCATTERED]){0});
    assert_matches_brute_force(1, ORIGIN);
    assert_true(pen_device_find(&the.gpu, "geometry")->bytes > the.gpu.limits.binding_bytes);

    for (int i = 0; i < 20; i++)
        add_soup(0);
    assert_fails(pen_geometry_sync(&the.geometry, &the.gpu, the.scene), PEN_ERROR_LIMIT, "MiB");
    the.gpu.limits = limits;
    pen_device_drop(&the.gpu, "geometry");
    assert_matches_brute_force(1, ORIGIN);
}

/* From inside, straight at vertices and at points on edges, where a crack would be. */
static void closed_shapes_are_hit_exactly_once(void **state) {
    const float sizes[] = {0.001f, 1, 100000};
    for (size_t test = 0; test < 2 * PEN_COUNT_OF(sizes); test++) {
        new_scene(state);
        float size = sizes[test / 2];
        pen_mesh_id id = add_shape(test % 2 ? PEN_SHAPE_BOX : PEN_SHAPE_SPHERE, size);
        add_instance((pen_instance_desc){.mesh = id});
        const pen_mesh *mesh = pen_pool_find(&the.scene->meshes, id.value);
        for (size_t i = 0; i < RAYS; i++) {
            const uint32_t *corners = mesh->indices + i % (mesh->index_count / 3) * 3;
            float from[3], to[3], share = i % 3 == 0 ? 0 : i % 3 == 1 ? 0.5f : between(0, 1);
            for (size_t axis = 0; axis < 3; axis++) {
                from[axis] = i % 5 ? size * between(-0.4, 0.4) : 0;
                to[axis] = (1 - share) * mesh->positions[3 * corners[i / 7 % 3] + axis] +
                           share * mesh->positions[3 * corners[(i / 7 + 1) % 3] + axis];
            }
            the.rays[i] = ray_between(from, to);
        }
        trace();
        for (size_t i = 0; i < RAYS; i++)
            require(the.answers[i].hits == 1 && the.answers[i].light == 0,
                    "case %zu: ray %zu has %u hits", test, i, the.answers[i].hits);
    }
}

static void coplanar_layers_are_met_once_each(void **state) {
    (void)state;
    const float quad[18] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0};
    float quads[20][18];
    for (size_t i = 0; i < 20; i++)
        memcpy(quads[i], quad, sizeof quad);
    pen_mesh_id mesh = add_triangles(quads[0], 40);
    for (int i = 0; i < 3; i++)
        add_instance((pen_instance_desc){.mesh = mesh});
    for (size_t i = 0; i < RAYS; i++) {
        float x = between(-0.9, 0.9), y = i % 2 ? x : between(-0.9, 0.9);
        float from[3] = {i % 3 ? x : between(-5, 5), y, between(0.1, 3)};
        the.rays[i] = ray_between(from, (float[3]){x, y, 0});
    }
    trace();
    for (size_t i = 0; i < RAYS; i++) {
        assert_int_equal(the.answers[i].hits, 60);
        assert_int_equal(the.answers[i].instance, 2);
        assert_in_range(the.answers[i].primitive, 38, 39);
    }
}

static void flattened_things_stay_and_vanished_ones_go(void **state) {
    (void)state;
    for (size_t i = 0; i < RAYS; i++)
        the.rays[i] = (ray){{between(-1, 1), 2, between(-1, 1)}, 9, {0, -1, 0}, CULL_SURFACES};
    trace();
    assert_int_equal(the.answers[0].hits, 0);

    pen_mesh_id box = add_shape(PEN_SHAPE_BOX, 1);
    add_instance((pen_instance_desc){.mesh = box, .transform = {[15] = 1}});
    add_instance((pen_instance_desc){.mesh = box, .transform = {[0] = 1, [10] = 1, [15] = 1}});
    trace();
    assert_true(the.geometry.instances.items[0].flags & INSTANCE_HIDDEN);
    for (size_t i = 0; i < RAYS; i++) {
        bool inside = fabsf(the.rays[i].origin[0]) < 0.5f && fabsf(the.rays[i].origin[2]) < 0.5f;
        assert_int_equal(the.answers[i].hits, inside);
        assert_near(the.answers[i].t, inside ? 2 : 0, 1e-4);
    }
}

static uint32_t depth_of(const pen_bvh *bvh, uint32_t at, uint32_t *seen) {
    uint32_t link = bvh->links[at], deepest = 0;
    if (!pen_link_children(link)) {
        seen[pen_link_target(link)]++;
        return 0;
    }
    for (uint32_t i = 0; i < pen_link_children(link); i++) {
        uint32_t depth = depth_of(bvh, pen_link_target(link) + i, seen);
        deepest = PEN_MAX(deepest, depth);
    }
    return deepest + 1;
}

/* Nested boxes, each a little larger than the last, tempt a builder into one long chain. */
static pen_box nested_box(const void *context, uint32_t item) {
    (void)context;
    float size = item < 39000 ? 1e-18f : 1e-18f * powf(1.08f, (float)(item - 39000));
    return (pen_box){{0, 0, 0}, {size, size, size}};
}

static void the_depth_is_bounded_and_the_build_repeatable(void **state) {
    (void)state;
    enum { COUNT = 40000 };
    static uint32_t seen[COUNT];
    const pen_bvh_form form = {PEN_BVH_WIDTH, false};
    pen_bvh first = {0}, second = {0};
    assert_true(pen_bvh_build(&first, form, COUNT, nested_box, NULL));
    assert_true(pen_bvh_build(&second, form, COUNT, nested_box, NULL));
    assert_in_range(depth_of(&first, 0, seen), 8, PEN_BVH_DEPTH);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(seen[i], 1);
    assert_int_equal(first.count, second.count);
    assert_memory_equal(first.links, second.links, first.count * sizeof *first.links);
    free(first.links);
    free(second.links);
}

static int open_gpu(void **state) {
    (void)state;
    return pen_device_open_begin(&the.gpu, NULL, false) || pen_device_open_poll(&the.gpu);
}

static int close_gpu(void **state) {
    (void)state;
    pen_scene_destroy(the.scene);
    pen_geometry_release(&the.geometry);
    pen_device_close(&the.gpu);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_meshes_at_any_scale_and_place),
        cmocka_unit_test_setup(a_mesh_far_from_its_own_origin, new_scene),
        cmocka_unit_test_setup(moved_deformed_and_removed_things, new_scene),
        cmocka_unit_test_setup(swapping_meshes_reuses_their_room, new_scene),
        cmocka_unit_test(closed_shapes_are_hit_exactly_once),
        cmocka_unit_test_setup(coplanar_layers_are_met_once_each, new_scene),
        cmocka_unit_test_setup(flattened_things_stay_and_vanished_ones_go, new_scene),
        cmocka_unit_test_setup(a_heap_of_several_pages_and_one_too_large, new_scene),
        cmocka_unit_test(the_depth_is_bounded_and_the_build_repeatable),
    };
    return cmocka_run_group_tests(tests, open_gpu, close_gpu);
}
