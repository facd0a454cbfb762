#include "scene/objects.h"

#include <string.h>

enum { ATTRIBUTE_COUNT = 4 + PEN_UV_SET_COUNT };

static const struct {
    const char *name;
    size_t width;
} attributes[ATTRIBUTE_COUNT] = {{"positions", 3}, {"normals", 3}, {"tangents", 4}, {"colors", 4},
                                 {"uvs[0]", 2},    {"uvs[1]", 2},  {"uvs[2]", 2},   {"uvs[3]", 2}};

static float **attribute(pen_mesh *mesh, size_t index) {
    float **named[] = {&mesh->positions, &mesh->normals, &mesh->tangents, &mesh->colors};
    return index < PEN_COUNT_OF(named) ? named[index] : &mesh->uvs[index - PEN_COUNT_OF(named)];
}

void pen_mesh_release(pen_mesh *mesh) {
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++)
        free(*attribute(mesh, i));
    free(mesh->indices);
    free(mesh->name);
}

/* A mesh that points at the desc's arrays. */
static pen_mesh view_of(const pen_mesh_desc *desc) {
    pen_mesh mesh = {.topology = desc->topology,
                     .vertex_count = desc->vertex_count,
                     .index_count = desc->index_count,
                     .positions = (float *)desc->positions,
                     .normals = (float *)desc->normals,
                     .tangents = (float *)desc->tangents,
                     .colors = (float *)desc->colors,
                     .indices = (uint32_t *)desc->indices};
    for (size_t i = 0; i < PEN_UV_SET_COUNT; i++)
        mesh.uvs[i] = (float *)desc->uvs[i];
    return mesh;
}

static pen_result check_attribute(size_t index, const float *values, size_t vertex_count) {
    size_t width = attributes[index].width;
    if (!values || pen_all_finite(values, vertex_count * width))
        return PEN_OK;
    size_t vertex = 0;
    while (pen_all_finite(values + vertex * width, width))
        vertex++;
    return pen_invalid("%s: vertex %zu is not finite", attributes[index].name, vertex);
}

static pen_result check_indices(const pen_mesh *mesh) {
    static const char *const primitives[] = {"triangles", "lines", "points"};
    uint32_t count = mesh->index_count ? mesh->index_count : mesh->vertex_count;
    if (count % (3 - mesh->topology))
        return pen_invalid("pen_mesh_desc.%s is %u, which is not a whole number of %s",
                           mesh->index_count ? "index_count" : "vertex_count", count,
                           primitives[mesh->topology]);
    if (mesh->index_count && !mesh->indices)
        return pen_invalid("pen_mesh_desc.indices is NULL, but index_count is %u", count);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return pen_invalid("pen_mesh_desc.indices[%u] is %u, but there are %u vertices", i,
                               mesh->indices[i], mesh->vertex_count);
    return PEN_OK;
}

static pen_result check_counts(const pen_mesh *mesh) {
    PEN_TRY(pen_check_enum("pen_mesh_desc.topology", mesh->topology, PEN_TOPOLOGY_POINTS));
    if (mesh->vertex_count > PEN_MOST_VERTICES || mesh->index_count > PEN_MOST_INDICES)
        return pen_fail(PEN_ERROR_LIMIT,
                        "the mesh has %u vertices and %u indices; the limits are 2^28 and 2^30",
                        mesh->vertex_count, mesh->index_count);
    if (!mesh->vertex_count)
        return pen_invalid("pen_mesh_desc.vertex_count is 0");
    if (!mesh->positions)
        return pen_invalid("pen_mesh_desc.positions is NULL");
    return PEN_OK;
}

static pen_result check_mesh(pen_mesh *mesh) {
    PEN_TRY(check_counts(mesh));
    PEN_TRY(check_indices(mesh));
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++)
        if (check_attribute(i, *attribute(mesh, i), mesh->vertex_count))
            return pen_invalid("pen_mesh_desc.%s", pen_last_error());
    return PEN_OK;
}

/* Through the indices, since a mesh may use only a part of its vertices. */
static void find_bounds(pen_mesh *mesh) {
    float low[3] = {FLT_MAX, FLT_MAX, FLT_MAX}, high[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < mesh->index_count; i++) {
        const float *position = mesh->positions + 3 * (size_t)mesh->indices[i];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = PEN_MIN(low[axis], position[axis]);
            high[axis] = PEN_MAX(high[axis], position[axis]);
        }
    }
    memcpy(mesh->bounds_min, low, sizeof low);
    memcpy(mesh->bounds_max, high, sizeof high);
}

static pen_result index_in_order(pen_mesh *mesh) {
    free(mesh->indices);
    mesh->indices = calloc(mesh->vertex_count, sizeof *mesh->indices);
    if (!mesh->indices)
        return pen_out_of_memory();
    mesh->index_count = mesh->vertex_count;
    for (uint32_t i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = i;
    return PEN_OK;
}

/* On success the scene owns the checked mesh's arrays. */
static pen_result store(pen_scene *scene, pen_mesh *mesh, const char *name, pen_mesh_id *id) {
    if (!mesh->index_count)
        PEN_TRY(index_in_order(mesh));
    PEN_TRY(pen_copy_name(name, &mesh->name));
    PEN_TRY(pen_pool_reserve(&scene->meshes, 1));
    find_bounds(mesh);
    mesh->revision = pen_scene_touch(scene, &scene->meshes_revision);
    *(pen_mesh *)pen_pool_add(&scene->meshes, &id->value) = *mesh;
    return PEN_OK;
}

pen_result pen_scene_adopt_mesh(pen_scene *scene, const pen_mesh_desc *desc, pen_mesh_id *id) {
    pen_mesh mesh = view_of(desc);
    pen_result result = check_mesh(&mesh);
    if (!result)
        result = store(scene, &mesh, desc->name, id);
    if (result)
        pen_mesh_release(&mesh);
    return result;
}

/* Copies a caller's array into a tightly packed one. *copy is NULL for none. */
static pen_result gather(const void *items, size_t count, size_t item_size, size_t stride,
                         void *copy) {
    char *packed = items && count ? reallocarray(NULL, count, item_size) : NULL;
    memcpy(copy, &packed, sizeof packed);
    if (!packed)
        return items && count ? pen_out_of_memory() : PEN_OK;
    if (stride == item_size)
        memcpy(packed, items, count * item_size);
    else
        for (size_t i = 0; i < count; i++)
            memcpy(packed + i * item_size, (const char *)items + i * stride, item_size);
    return PEN_OK;
}

/* Gives `copy` the desc's first `count` attributes. */
static pen_result gather_attributes(const pen_mesh_desc *desc, size_t count, pen_mesh *copy) {
    pen_mesh given = view_of(desc);
    size_t strides[ATTRIBUTE_COUNT] = {desc->position_stride, desc->normal_stride,
                                       desc->tangent_stride, desc->color_stride};
    for (size_t i = 0; i < PEN_UV_SET_COUNT; i++)
        strides[ATTRIBUTE_COUNT - PEN_UV_SET_COUNT + i] = desc->uv_strides[i];
    for (size_t i = 0; i < count; i++) {
        if (pen_resolve_stride(&strides[i], attributes[i].width))
            return pen_invalid("pen_mesh_desc.%s: %s", attributes[i].name, pen_last_error());
        PEN_TRY(gather(*attribute(&given, i), copy->vertex_count,
                       attributes[i].width * sizeof(float), strides[i], attribute(copy, i)));
    }
    return PEN_OK;
}

pen_result pen_scene_add_mesh(pen_scene *scene, const pen_mesh_desc *desc, pen_mesh_id *id) {
    PEN_REQUIRE(scene);
    PEN_REQUIRE(id);
    pen_mesh_desc current;
    PEN_TRY(PEN_DESC_READ(pen_mesh_desc, &current, desc));
    pen_mesh given = view_of(&current);
    PEN_TRY(check_counts(&given));
    pen_mesh mesh = {.topology = given.topology,
                     .vertex_count = given.vertex_count,
                     .index_count = given.index_count};
    pen_result result = gather_attributes(&current, ATTRIBUTE_COUNT, &mesh);
    if (!result)
        result = gather(given.indices, mesh.index_count, sizeof(uint32_t), sizeof(uint32_t),
                        &mesh.indices);
    if (!result)
        result = check_mesh(&mesh);
    if (!result)
        result = store(scene, &mesh, current.name, id);
    if (result)
        pen_mesh_release(&mesh);
    return result;
}

pen_result pen_scene_get_mesh(const pen_scene *scene, pen_mesh_id id, pen_mesh_desc *desc) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->meshes, id.value, "mesh", &index));
    const pen_mesh *mesh = (const pen_mesh *)scene->meshes.items + index;
    pen_mesh_desc current = {.struct_size = sizeof current,
                             .topology = mesh->topology,
                             .vertex_count = mesh->vertex_count,
                             .index_count = mesh->index_count,
                             .positions = mesh->positions,
                             .normals = mesh->normals,
                             .tangents = mesh->tangents,
                             .colors = mesh->colors,
                             .indices = mesh->indices,
                             .name = mesh->name};
    for (size_t i = 0; i < PEN_UV_SET_COUNT; i++)
        current.uvs[i] = mesh->uvs[i];
    return PEN_DESC_WRITE(pen_mesh_desc, desc, &current);
}

pen_result pen_scene_deform_mesh(pen_scene *scene, pen_mesh_id id, const pen_mesh_desc *desc) {
    pen_mesh_desc given, now = PEN_MESH_DESC_INIT;
    PEN_TRY(PEN_DESC_READ(pen_mesh_desc, &given, desc));
    PEN_TRY(pen_scene_get_mesh(scene, id, &now));
    pen_mesh packed = {.vertex_count = now.vertex_count};
    pen_result result = gather_attributes(&given, 3, &packed);
    if (!result)
        result = pen_scene_set_mesh_vertices(scene, id, packed.positions, packed.normals,
                                             packed.tangents);
    pen_mesh_release(&packed);
    return result;
}

pen_result pen_scene_set_mesh_vertices(pen_scene *scene, pen_mesh_id id, const float *positions,
                                       const float *normals, const float *tangents) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->meshes, id.value, "mesh", &index));
    pen_mesh *mesh = (pen_mesh *)scene->meshes.items + index;
    const float *given[] = {positions, normals, tangents};
    for (size_t i = 0; i < PEN_COUNT_OF(given); i++) {
        if (given[i] && !*attribute(mesh, i))
            return pen_invalid("the mesh was made without %s", attributes[i].name);
        PEN_TRY(check_attribute(i, given[i], mesh->vertex_count));
    }
    for (size_t i = 0; i < PEN_COUNT_OF(given); i++)
        if (given[i])
            memmove(*attribute(mesh, i), given[i],
                    mesh->vertex_count * attributes[i].width * sizeof(float));
    if (positions)
        find_bounds(mesh);
    if (positions || normals || tangents)
        mesh->revision = pen_scene_touch(scene, &scene->meshes_revision);
    return PEN_OK;
}

pen_result pen_scene_remove_mesh(pen_scene *scene, pen_mesh_id id) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->meshes, id.value, "mesh", &index));
    pen_mesh *mesh = (pen_mesh *)scene->meshes.items + index;
    PEN_TRY(pen_check_unused(mesh->users, "mesh", mesh->name));
    pen_mesh_release(mesh);
    pen_pool_remove_at(&scene->meshes, index);
    pen_scene_touch(scene, &scene->meshes_revision);
    return PEN_OK;
}
