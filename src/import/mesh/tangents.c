/* Around each vertex, triangles that are joined by edges and whose UVs wind the same way form a
 * group. Its tangent is the mean of their directions of u, each projected into the plane of the
 * vertex's normal and weighted by the triangle's angle in that plane. */
#include "import/mesh/tangents.h"

#include "import/mesh/adjacency.h"

#include <cglm/vec3.h>
#include <string.h>

typedef struct face {
    vec3 along_u;
    float sign; /* of the bitangent; 0 if the triangle or its UVs have no area */
} face;

/* A corner in the fan in hand. The first of a group stands for it. */
typedef struct member {
    uint32_t group; /* an earlier member, or itself */
    float tangent[4];
} member;

typedef struct generator {
    const pen_tangent_input *mesh;
    pen_tangents *out;
    uint32_t *welded;
    uint32_t *indices; /* the new ones */
    pen_fans fans;
    face *faces;
    uint32_t (*leads_to)[2]; /* by welded vertex and sign: the member whose edge runs there */
    uint32_t *latest;        /* for each vertex, itself or its latest copy, once it has a tangent */
    PEN_ARRAY(member) members;
} generator;

static float *vector_at(const float *values, uint32_t vertex) {
    return (float *)values + 3 * (size_t)vertex;
}

/* In doubles, since the products of a tiny or huge mesh leave the range of floats. */
static void store_unit(const double vector[3], vec3 unit) {
    double length = sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (int i = 0; i < 3; i++)
        unit[i] = isnormal(length) ? (float)(vector[i] / length) : 0;
}

static face measure_face(const pen_tangent_input *mesh, const uint32_t triangle[3]) {
    double edges[2][3], steps[2][2], along_u[3];
    for (int edge = 0; edge < 2; edge++) {
        size_t from = triangle[0], to = triangle[edge + 1];
        for (size_t i = 0; i < 3; i++)
            edges[edge][i] = (double)mesh->positions[3 * to + i] - mesh->positions[3 * from + i];
        for (size_t i = 0; i < 2; i++)
            steps[edge][i] = (double)mesh->uvs[2 * to + i] - mesh->uvs[2 * from + i];
    }
    double area = steps[0][0] * steps[1][1] - steps[0][1] * steps[1][0];
    for (int i = 0; i < 3; i++)
        along_u[i] = (steps[1][1] * edges[0][i] - steps[0][1] * edges[1][i]) * area;
    face made;
    store_unit(along_u, made.along_u);
    made.sign = glm_vec3_norm2(made.along_u) == 0 ? 0.0f : area < 0 ? 1.0f : -1.0f;
    return made;
}

static void project(const float to[3], const float from[3], const vec3 normal, vec3 unit) {
    double vector[3], height = 0;
    for (int i = 0; i < 3; i++) {
        vector[i] = (double)to[i] - from[i];
        height += vector[i] * normal[i];
    }
    for (int i = 0; i < 3; i++)
        vector[i] -= height * normal[i];
    store_unit(vector, unit);
}

static void add_corner(const generator *g, uint32_t corner, const vec3 normal, vec3 sum) {
    const pen_tangent_input *mesh = g->mesh;
    const float *tip = vector_at(mesh->positions, mesh->indices[corner]);
    vec3 next, previous, tangent;
    project(vector_at(mesh->positions, mesh->indices[pen_next_corner(corner)]), tip, normal, next);
    project(vector_at(mesh->positions, mesh->indices[pen_previous_corner(corner)]), tip, normal,
            previous);
    project(g->faces[corner / 3].along_u, GLM_VEC3_ZERO, normal, tangent);
    glm_vec3_muladds(tangent, acosf(glm_clamp(glm_vec3_dot(next, previous), -1, 1)), sum);
}

static uint32_t group_of(member *members, uint32_t at) {
    while (members[at].group != at)
        at = members[at].group = members[members[at].group].group;
    return at;
}

static uint32_t welded_at(const generator *g, uint32_t corner) {
    return g->welded[g->mesh->indices[corner]];
}

static void form_groups(generator *g, const uint32_t *corners, uint32_t count) {
    member *members = g->members.items;
    for (uint32_t i = 0; i < count; i++) {
        float sign = g->faces[corners[i] / 3].sign;
        members[i] = (member){i, {0, 0, 0, sign}};
        if (sign != 0)
            g->leads_to[welded_at(g, pen_next_corner(corners[i]))][sign > 0] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        float sign = members[i].tangent[3];
        uint32_t vertex = welded_at(g, pen_previous_corner(corners[i]));
        uint32_t other = g->leads_to[vertex][sign > 0]; /* perhaps left by another fan */
        if (sign == 0 || other >= count || members[other].tangent[3] != sign ||
            welded_at(g, pen_next_corner(corners[other])) != vertex)
            continue;
        uint32_t a = group_of(members, i), b = group_of(members, other);
        members[PEN_MAX(a, b)].group = PEN_MIN(a, b);
    }
}

static pen_result assign(generator *g, uint32_t corner, const float tangent[4]) {
    pen_tangents *out = g->out;
    uint32_t vertex = g->mesh->indices[corner], *latest = &g->latest[vertex];
    if (*latest == PEN_INDEX_NONE) {
        *latest = vertex;
    } else {
        const float *known = out->values.items + 4 * (size_t)*latest;
        if (!glm_vec3_eqv((float *)known, (float *)tangent) || known[3] != tangent[3]) {
            PEN_TRY(PEN_PUSH(out->sources, vertex));
            PEN_TRY(PEN_RESERVE(out->values, out->values.count + 4));
            *latest = (uint32_t)(out->values.count / 4);
            out->values.count += 4;
        }
    }
    memcpy(out->values.items + 4 * (size_t)*latest, tangent, sizeof(float[4]));
    g->indices[corner] = *latest;
    return PEN_OK;
}

static pen_result solve_fan(generator *g, uint32_t vertex) {
    const uint32_t *corners = g->fans.corners + g->fans.starts[vertex];
    uint32_t count = g->fans.starts[vertex + 1] - g->fans.starts[vertex], any = 0;
    PEN_TRY(PEN_RESERVE(g->members, count));
    member *members = g->members.items;
    form_groups(g, corners, count);
    vec3 normal;
    project(vector_at(g->mesh->normals, vertex), GLM_VEC3_ZERO, GLM_VEC3_ZERO, normal);
    for (uint32_t i = count; i--;)
        if (members[i].tangent[3] != 0) {
            any = group_of(members, i);
            add_corner(g, corners[i], normal, members[any].tangent);
        }
    for (uint32_t i = 0; i < count; i++) {
        /* A triangle with no direction of its own borrows a neighbour's. */
        const float *sum = members[members[i].tangent[3] != 0 ? group_of(members, i) : any].tangent;
        float tangent[4] = {[3] = sum[3] < 0 ? -1.0f : 1.0f};
        store_unit((double[]){sum[0], sum[1], sum[2]}, tangent);
        PEN_TRY(assign(g, corners[i], tangent));
    }
    return PEN_OK;
}

static pen_result generate(generator *g) {
    const pen_tangent_input *mesh = g->mesh;
    size_t vertex_count = mesh->vertex_count, triangle_count = mesh->index_count / 3;
    const pen_attribute attributes[] = {{mesh->positions, 3}, {mesh->normals, 3}, {mesh->uvs, 2}};
    g->welded = pen_weld(attributes, PEN_COUNT_OF(attributes), vertex_count);
    g->indices = calloc(mesh->index_count, sizeof *g->indices);
    g->faces = calloc(triangle_count, sizeof *g->faces);
    g->leads_to = calloc(vertex_count, sizeof *g->leads_to);
    g->latest = calloc(vertex_count, sizeof *g->latest);
    if (!g->welded || !g->indices || !g->faces || !g->leads_to || !g->latest)
        return pen_out_of_memory();
    PEN_TRY(pen_fans_build(&g->fans, mesh->indices, mesh->index_count, g->welded, vertex_count));
    PEN_TRY(PEN_RESERVE(g->out->values, 4 * vertex_count));
    g->out->values.count = 4 * vertex_count;
    memset(g->out->values.items, 0, vertex_count * sizeof(float[4]));
    memset(g->latest, 0xff, vertex_count * sizeof *g->latest); /* PEN_INDEX_NONE */
    for (size_t i = 0; i < triangle_count; i++)
        g->faces[i] = measure_face(mesh, mesh->indices + 3 * i);
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        if (vertex % 4096 == 0)
            PEN_TRY(pen_import_poll(mesh->import));
        PEN_TRY(solve_fan(g, vertex));
    }
    memcpy(mesh->indices, g->indices, mesh->index_count * sizeof *g->indices);
    return PEN_OK;
}

pen_result pen_tangents_generate(const pen_tangent_input *mesh, pen_tangents *tangents) {
    *tangents = (pen_tangents){0};
    generator g = {.mesh = mesh, .out = tangents};
    pen_result result = generate(&g);
    pen_fans_release(&g.fans);
    free(g.welded);
    free(g.indices);
    free(g.faces);
    free(g.leads_to);
    free(g.latest);
    free(g.members.items);
    return result;
}
