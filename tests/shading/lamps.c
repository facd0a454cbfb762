#include "lamps.h"

bench *start_with_floor(void **state, pen_material_desc material) {
    bench *b = start(state);
    add(b, material, (placing){.shape = PEN_SHAPE_PLANE, .size = {2, 2}});
    b->camera.eye[2] = 0.01f; /* under everything else */
    return b;
}

vector floor_at(const bench *b, int x, int y) {
    return scaled(vec(x + 0.5 - MIDDLE, MIDDLE - 0.5 - y, 0), b->camera.height / SIDE);
}

double lux_at(const bench *b, int x, int y) {
    return M_PI * b->pixels[y][x][1];
}

pen_light_desc lamp(uint32_t type, vector at, vector direction, double size, double other_size) {
    pen_light_desc light = point_light(at, 1);
    light.type = type;
    light.unit = PEN_UNIT_NITS;
    to_floats(direction, light.direction);
    if (type == PEN_LIGHT_RECT) {
        light.size[0] = (float)size;
        light.size[1] = (float)other_size;
    } else {
        light.radius = (float)size;
        light.length = (float)other_size;
    }
    return light;
}

void rect_corners(const pen_light_desc *rect, vector corners[4]) {
    const vector forward = unit(from_floats(rect->direction));
    const vector right = unit(cross(forward, vec(0, 1, 0))), up = cross(right, forward);
    for (int i = 0; i < 4; i++)
        corners[i] = plus(from_floats(rect->position),
                          plus(scaled(right, rect->size[0] * (i == 1 || i == 2 ? 0.5 : -0.5)),
                               scaled(up, rect->size[1] * (i >= 2 ? 0.5 : -0.5))));
}

double polygon_lux(const vector *corners, int count, vector at) {
    vector seen[16];
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const vector from = corners[i], to = corners[(i + 1) % count];
        if (from.z > 0)
            seen[kept++] = unit(minus(from, at));
        if ((from.z > 0) != (to.z > 0))
            seen[kept++] = unit(minus(mixed(from, to, from.z / (from.z - to.z)), at));
    }
    double sum = 0;
    for (int i = 0; i < kept; i++) {
        const vector across = cross(seen[i], seen[(i + 1) % kept]);
        sum += atan2(length(across), dot(seen[i], seen[(i + 1) % kept])) * unit(across).z;
    }
    return fabs(sum) / 2;
}

double rect_lux(const pen_light_desc *rect, vector at) {
    vector corners[4];
    rect_corners(rect, corners);
    const bool in_front = dot(minus(at, corners[0]), from_floats(rect->direction)) > 0;
    return in_front ? rect->intensity * polygon_lux(corners, 4, at) : 0;
}

pen_instance_id add_glowing_twin(bench *b, const pen_light_desc *rect) {
    const pen_mesh_id quad = add_shape(b->scene, PEN_SHAPE_PLANE, all(1), 0, 0);
    return add_instance(b->scene,
                        placed(quad, add_material(b->scene, glowing()), from_floats(rect->position),
                               0, atan2f(rect->direction[0], rect->direction[2]),
                               vec(rect->size[0], rect->size[1], 1)));
}

void assert_lux(const bench *b, int square, double share,
                double (*expected)(const pen_light_desc *light, vector at),
                const pen_light_desc *light) {
    double got[SIDE][SIDE] = {{0}}, wanted[SIDE][SIDE] = {{0}}, brightest = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            got[y / square][x / square] += lux_at(b, x, y);
            wanted[y / square][x / square] += expected(light, floor_at(b, x, y));
            brightest = fmax(brightest, wanted[y / square][x / square]);
        }
    }
    require(brightest > 0, "no light is expected");
    for (int y = 0; y < SIDE / square; y++)
        for (int x = 0; x < SIDE / square; x++)
            require(fabs(got[y][x] - wanted[y][x]) <= share * fmax(wanted[y][x], brightest / 50),
                    "square %d,%d has %g, not %g, from a light of type %u at height %g", x, y,
                    got[y][x], wanted[y][x], light->type, light->position[2]);
}

bench *start_in_cube(void **state, pen_material_desc walls) {
    bench *b = start(state);
    add(b, walls, (placing){.shape = PEN_SHAPE_BOX, .size = {1, 1, 1}});
    return b;
}

double mean_over_walls(bench *b, int channel) {
    double sum = 0;
    for (int wall = 0; wall < 6; wall++) {
        for (int axis = 0; axis < 3; axis++) {
            b->camera.target[axis] = axis != wall / 2 ? 0 : wall % 2 ? 0.5f : -0.5f;
            b->camera.eye[axis] = 0.98f * b->camera.target[axis];
        }
        draw(b);
        sum += mean(b, channel);
    }
    return sum / 6;
}
