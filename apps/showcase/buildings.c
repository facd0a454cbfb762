/* A round temple at the origin, a colonnade behind it, and sculptures on the way there. */
#include "grounds.h"

enum { TEMPLE_COLUMNS = 10, COLONNADE_COLUMNS = 26 };

static const float TEMPLE_RADIUS = 3.6f, STEPS_RADIUS = 6.2f, TEMPLE_FLOOR = 0.8f;
static const float COLONNADE_RADIUS = 15, COLONNADE_ARC = 0.56f * TURN, COLUMN_HEIGHT = 4.6f;

typedef enum form { BALL, RING, KNOT, VASE, FORM_COUNT } form;

static const struct sculpture {
    const char *name;
    form form;
    float x, z, size, angle;
    xyz color;
    float metallic, roughness;
} sculptures[] = {{"porcelain", BALL, -4.0f, 19.0f, 0.7f, 0, {0.85f, 0.85f, 0.82f}, 0, 0.15f},
                  {"copper", KNOT, 4.3f, 18.4f, 0.8f, -0.4f, {0.95f, 0.6f, 0.48f}, 1, 0.35f},
                  {"jade", VASE, -8.6f, 14.0f, 1.0f, 0, {0.15f, 0.6f, 0.42f}, 0, 0.2f},
                  {"silver", RING, 10.0f, 11.5f, 1.1f, -0.5f, {0.95f, 0.94f, 0.9f}, 1, 0.4f},
                  {"red lacquer", BALL, 4.6f, 10.5f, 0.6f, 0, {0.7f, 0.04f, 0.03f}, 0, 0.2f},
                  {"brass", RING, -7.4f, 8.0f, 0.9f, 0.5f, {0.9f, 0.75f, 0.4f}, 1, 0.35f},
                  {"chalk", VASE, 9.0f, 4.5f, 1.1f, 0, {0.8f, 0.78f, 0.72f}, 0, 0.9f}};

static xyz fluted_shaft(const float *unused, float u, float v) {
    (void)unused;
    float radius = (0.3f - 0.05f * v * v) * (1 + 0.04f * cosf(14 * u * TURN));
    return around_y(radius, u * TURN, 0.3f + v * (COLUMN_HEIGHT - 0.6f));
}

static pen_mesh_id column_mesh(scene_builder *builder) {
    const float top = COLUMN_HEIGHT;
    const float base[][2] = {{0.46f, 0},    {0.46f, 0.12f}, {0.38f, 0.14f},
                             {0.4f, 0.22f}, {0.33f, 0.3f},  {0.2f, 0.3f}};
    const float capital[][2] = {{0.2f, top - 0.32f},  {0.3f, top - 0.32f}, {0.28f, top - 0.26f},
                                {0.42f, top - 0.12f}, {0.44f, top},        {0, top}};
    builder_add_lathe(builder, base, COUNT_OF(base), 20);
    builder_add_surface(builder, fluted_shaft, NULL, 56, 3);
    builder_add_lathe(builder, capital, COUNT_OF(capital), 20);
    return builder_finish_mesh(builder, "column");
}

static xyz knot_path(float along) {
    float radius = 0.58f + 0.27f * cosf(3 * along * TURN);
    return (xyz){radius * sinf(2 * along * TURN), radius * cosf(2 * along * TURN),
                 0.3f * sinf(3 * along * TURN)};
}

static xyz knot_surface(const float *unused, float u, float v) {
    (void)unused;
    xyz ahead = xyz_unit(xyz_add(knot_path(v + 0.01f), knot_path(v - 0.01f), -1));
    xyz side = xyz_unit(xyz_cross(ahead, (xyz){0, 0, 1}));
    xyz out = xyz_add(xyz_scale(side, cosf(u * TURN)), xyz_cross(ahead, side), sinf(u * TURN));
    return xyz_add(knot_path(v), out, 0.16f);
}

static xyz vase_surface(const float *unused, float u, float v) {
    (void)unused;
    float radius = 0.36f + 0.24f * sinf(6.4f * v - 0.7f) - 0.06f * v + 0.3f * powf(v, 12);
    return around_y(radius * (1 + 0.04f * cosf((12 * u + 2 * v) * TURN)), u * TURN, 2 * v - 1);
}

static xyz dome_surface(const float *dome, float u, float v) {
    float rib = 0.03f * powf(0.5f + 0.5f * cosf(2 * TEMPLE_COLUMNS * u * TURN), 3);
    return around_y(dome[0] * (1 + rib) * cosf(v * TURN / 4), u * TURN,
                    dome[1] + 0.72f * dome[0] * sinf(v * TURN / 4));
}

static float temple_angle(uint32_t column) {
    return ((float)column + 0.5f) * TURN / TEMPLE_COLUMNS;
}

static float colonnade_angle(float column) {
    return TURN / 2 + COLONNADE_ARC * (column / (COLONNADE_COLUMNS - 1) - 0.5f);
}

/* The parameters are two (radius, height) corners of the beam's section. */
static xyz beam_surface(const float *side, float u, float v) {
    return around_y(side[0] + (side[2] - side[0]) * v,
                    colonnade_angle(u * (COLONNADE_COLUMNS - 0.5f) - 0.25f),
                    side[1] + (side[3] - side[1]) * v);
}

static void add_colonnade(scene_builder *builder, pen_mesh_id column, pen_material_id marble) {
    const float r = COLONNADE_RADIUS, y = COLUMN_HEIGHT;
    const float section[] = {r - 0.4f, y,        r + 0.4f, y,        r + 0.6f, y + 0.6f,
                             r - 0.6f, y + 0.6f, r - 0.4f, y + 0.4f, r - 0.4f, y};
    for (size_t i = 0; i + 2 < COUNT_OF(section); i += 2)
        builder_add_surface(builder, beam_surface, section + i, 64, 1);
    builder_place(builder, builder_finish_mesh(builder, "beam"), marble, (xyz){0}, 0, 1);
    for (int i = 0; i < COLONNADE_COLUMNS; i++)
        builder_place(builder, column, marble, around_y(r, colonnade_angle((float)i), 0), 0, 1);
}

static void add_temple(scene_builder *builder, pen_mesh_id column, pen_mesh_id knot,
                       pen_material_id marble) {
    const float r = TEMPLE_RADIUS, y = TEMPLE_FLOOR + COLUMN_HEIGHT, edge = STEPS_RADIUS;
    const float steps[][2] = {{edge, 0},
                              {edge, 0.2f},
                              {edge - 0.5f, 0.2f},
                              {edge - 0.5f, 0.4f},
                              {edge - 1.0f, 0.4f},
                              {edge - 1.0f, 0.6f},
                              {edge - 1.5f, 0.6f},
                              {edge - 1.5f, 0.8f},
                              {0.9f, 0.8f},
                              {0.7f, 1.5f},
                              {0, 1.5f}};
    const float roof[][2] = {{0, y + 0.7f},         {r - 0.4f, y + 0.5f},  {r - 0.4f, y},
                             {r + 0.4f, y},         {r + 0.4f, y + 0.55f}, {r + 0.75f, y + 0.75f},
                             {r + 0.75f, y + 0.9f}, {r - 0.3f, y + 0.9f}};
    builder_add_lathe(builder, steps, COUNT_OF(steps), 64);
    builder_place(builder, builder_finish_mesh(builder, "steps"), marble, (xyz){0}, 0, 1);
    builder_add_lathe(builder, roof, COUNT_OF(roof), 64);
    builder_place(builder, builder_finish_mesh(builder, "roof"), marble, (xyz){0}, 0, 1);
    builder_add_surface(builder, dome_surface, (float[]){r - 0.2f, y + 0.9f}, 144, 12);
    pen_mesh_id dome = builder_finish_mesh(builder, "dome");
    pen_material_id patina = builder_ggx(builder, "patina", (xyz){0.3f, 0.62f, 0.58f}, 0.3f, 0.4f);
    builder_place(builder, dome, patina, (xyz){0}, 0, 1);
    for (uint32_t i = 0; i < TEMPLE_COLUMNS; i++)
        builder_place(builder, column, marble, around_y(r, temple_angle(i), TEMPLE_FLOOR), 0, 1);
    pen_material_id gold = builder_ggx(builder, "gold", (xyz){1, 0.77f, 0.34f}, 1, 0.35f);
    builder_place(builder, knot, gold, (xyz){0, 2.75f, 0}, 0, 1.45f);
}

static void add_sculptures(scene_builder *builder, pen_mesh_id knot, pen_material_id marble) {
    const float profile[][2] = {{0.75f, 0}, {0.75f, 0.12f}, {0.6f, 0.18f}, {0.6f, 0.3f}, {0, 0.3f}};
    builder_add_lathe(builder, profile, COUNT_OF(profile), 40);
    pen_mesh_id plinth = builder_finish_mesh(builder, "plinth"),
                meshes[FORM_COUNT] = {[KNOT] = knot};
    builder_add_surface(builder, vase_surface, NULL, 72, 32);
    meshes[VASE] = builder_finish_mesh(builder, "vase");
    meshes[BALL] = builder_shape(builder, (pen_shape_desc){.shape = PEN_SHAPE_SPHERE, .size = {1}});
    meshes[RING] =
        builder_shape(builder, (pen_shape_desc){.shape = PEN_SHAPE_TORUS, .size = {0.78f, 0.22f}});
    for (const struct sculpture *s = sculptures; s < sculptures + COUNT_OF(sculptures); s++) {
        float height = s->size * (s->form == KNOT ? 1.12f : 1.3f);
        builder_place(builder, plinth, marble, (xyz){s->x, 0, s->z}, 0, s->size);
        builder_place(builder, meshes[s->form],
                      builder_ggx(builder, s->name, s->color, s->metallic, s->roughness),
                      (xyz){s->x, height, s->z}, s->angle, s->size);
    }
}

void grounds_add_buildings(scene_builder *builder) {
    pen_material_id marble = builder_ggx(builder, "marble", (xyz){0.78f, 0.75f, 0.7f}, 0, 0.5f);
    pen_mesh_id column = column_mesh(builder);
    builder_add_surface(builder, knot_surface, NULL, 20, 160);
    pen_mesh_id knot = builder_finish_mesh(builder, "knot");
    add_temple(builder, column, knot, marble);
    add_colonnade(builder, column, marble);
    add_sculptures(builder, knot, marble);
}

bool grounds_are_free_at(xyz at) {
    float radius = hypotf(at.x, at.z);
    for (const struct sculpture *s = sculptures; s < sculptures + COUNT_OF(sculptures); s++)
        if (hypotf(at.x - s->x, at.z - s->z) < s->size + 0.4f)
            return false;
    return radius > STEPS_RADIUS + 0.5f && (fabsf(radius - COLONNADE_RADIUS) > 0.8f || at.z > 4);
}

static pen_light_desc lamp(xyz at, xyz color, float candela, float range) {
    return (pen_light_desc){.struct_size = sizeof(pen_light_desc),
                            .flags = PEN_LIGHT_CAST_SHADOWS,
                            .position = {at.x, at.y, at.z},
                            .color = {color.x, color.y, color.z},
                            .intensity = candela,
                            .range = range};
}

static pen_light_desc aimed(pen_light_desc light, uint32_t type, xyz direction, float angle) {
    light.type = type;
    light.direction[0] = direction.x;
    light.direction[1] = direction.y;
    light.direction[2] = direction.z;
    light.outer_angle = angle;
    return light;
}

static pen_light_desc uplight(float radius, float angle, float height, float lean, xyz color) {
    return aimed(lamp(around_y(radius, angle, height), color, 90, 7), PEN_LIGHT_SPOT,
                 around_y(lean, angle, 1), 0.6f);
}

static pen_light_desc key_light(const struct sculpture *s) {
    xyz offset = {s->x < 0 ? 2.2f : -2.2f, 3.5f, 2};
    pen_light_desc light =
        lamp(xyz_add((xyz){s->x, s->size, s->z}, offset, 1), (xyz){1, 0.9f, 0.8f}, 70, 8);
    return aimed(light, PEN_LIGHT_SPOT, xyz_scale(offset, -1), 0.4f * s->size);
}

bool grounds_get_light(uint32_t index, pen_light_desc *light) {
    const xyz moonlight = {0.4f, 0.55f, 1}, gold = {1, 0.6f, 0.25f}, ice = {0.3f, 0.6f, 1};
    enum {
        TEMPLE = 2,
        DOME = TEMPLE + TEMPLE_COLUMNS,
        COLONNADE = DOME + TEMPLE_COLUMNS,
        SCULPTURES = COLONNADE + COLONNADE_COLUMNS
    };
    if (index == 0)
        *light = lamp((xyz){0, 4.6f, 2}, gold, 90, 14);
    else if (index == 1)
        *light = aimed(lamp((xyz){0}, moonlight, 0.2f, PEN_RANGE_UNLIMITED), PEN_LIGHT_DIRECTIONAL,
                       (xyz){0.6f, -0.7f, -0.3f}, 0);
    else if (index < DOME)
        *light = uplight(TEMPLE_RADIUS + 1.4f, temple_angle(index), 0.7f, -0.4f, gold);
    else if (index < COLONNADE)
        *light = lamp(around_y(TEMPLE_RADIUS + 0.6f, temple_angle(index), 6.7f), ice, 3, 4);
    else if (index < SCULPTURES)
        *light = uplight(COLONNADE_RADIUS - 1.2f, colonnade_angle((float)(index - COLONNADE)), 0.1f,
                         0.35f, ice);
    else if (index < SCULPTURES + COUNT_OF(sculptures))
        *light = key_light(&sculptures[index - SCULPTURES]);
    else
        return false;
    return true;
}
