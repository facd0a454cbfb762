#include "lab_model.h"

#include <math.h>
#include <stddef.h>

#define DEGREE (M_PI / 180)

typedef struct xyz {
    double x, y, z;
} xyz;

static xyz along(xyz from, xyz step, double k) {
    return (xyz){from.x + k * step.x, from.y + k * step.y, from.z + k * step.z};
}

static double dot(xyz a, xyz b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static xyz cross(xyz a, xyz b) {
    return (xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static xyz unit(xyz a) {
    return along((xyz){0}, a, 1 / sqrt(dot(a, a)));
}

static double sat(double x) {
    return fmin(fmax(x, 0), 1);
}

static double smooth(double a, double b, double x) {
    double s = sat((x - a) / (b - a));
    return s * s * (3 - 2 * s);
}

static uint8_t to_byte(double value) {
    return (uint8_t)lround(255 * sat(value));
}

static xyz camera_ray(xyz forward, double fov, model_pixel pixel, double dx, double dy) {
    xyz right = unit(cross(forward, (xyz){0, 1, 0})), up = cross(right, forward);
    double k = tan(fov / 2) / pixel.height;
    return along(along(forward, right, k * (2 * (pixel.x + dx) + 1 - pixel.width)), up,
                 k * (pixel.height - 2 * (pixel.y + dy) - 1));
}

static double bilinear(double (*texel)(int x, int y, int which), int which, double x, double y) {
    int left = (int)floor(x - 0.5), top = (int)floor(y - 0.5);
    double fx = x - 0.5 - left, fy = y - 0.5 - top;
    return (1 - fy) * ((1 - fx) * texel(left, top, which) + fx * texel(left + 1, top, which)) +
           fy * ((1 - fx) * texel(left, top + 1, which) + fx * texel(left + 1, top + 1, which));
}

/* ---- The lights lab ---- */

enum { FLOOR, SPHERE, TORUS, FIRST_MARKER, OBJECTS = FIRST_MARKER + 3 };

typedef struct vertex {
    xyz position, normal;
    double u, v;
} vertex;

static struct object {
    int columns, rows;
    xyz centre;
    double bound, about_x, about_y;
    vertex grid[65][33];
} objects[OBJECTS];

static uint8_t checker[8][128][128];

static const double light_colors[3][3] = {{1, 0.96, 0.9}, {1, 0.5, 0.22}, {0.45, 0.7, 1}};

static double checker_value(int level, int x, int y) {
    if (!level)
        return 255 * ((x / 32 + y / 32) % 2 ? 0.86 : 1) * (x % 32 < 2 || y % 32 < 2 ? 0.62 : 1);
    const uint8_t *upper = &checker[level - 1][2 * y][2 * x];
    const uint8_t *lower = &checker[level - 1][2 * y + 1][2 * x];
    return (upper[0] + upper[1] + lower[0] + lower[1]) / 4.0;
}

static void build_checker(void) {
    for (int level = 0; level < 8; level++)
        for (int y = 0; y < 128 >> level; y++)
            for (int x = 0; x < 128 >> level; x++)
                checker[level][y][x] = (uint8_t)lround(checker_value(level, x, y));
}

static double checker_texel(int x, int y, int level) {
    int mask = (128 >> level) - 1;
    return checker[level][y & mask][x & mask] / 255.0;
}

static xyz turn(const struct object *object, xyz a) {
    double cy = cos(object->about_y), sy = sin(object->about_y);
    double cx = cos(object->about_x), sx = sin(object->about_x);
    xyz b = {cy * a.x + sy * a.z, a.y, cy * a.z - sy * a.x};
    return (xyz){b.x, cx * b.y - sx * b.z, sx * b.y + cx * b.z};
}

static vertex grid_vertex(int index, double u, double v) {
    double a = 2 * M_PI * u, b = M_PI * v;
    if (index == FLOOR)
        return (vertex){{16 * (u - 0.5), 16 * (v - 0.5), 0}, {0, 0, 1}, u, v};
    if (index == TORUS) {
        xyz normal = {cos(2 * b) * cos(a), cos(2 * b) * sin(a), sin(2 * b)};
        return (vertex){along((xyz){0.62 * cos(a), 0.62 * sin(a), 0}, normal, 0.26), normal, u, v};
    }
    xyz normal = {sin(b) * cos(a), cos(b), sin(b) * sin(a)};
    return (vertex){along((xyz){0}, normal, index == SPHERE ? 0.95 : 0.1), normal, u, v};
}

static void place(int index, int columns, int rows, xyz centre, double about_x, double about_y) {
    struct object *object = &objects[index];
    *object = (struct object){columns, rows, centre, .about_x = about_x, .about_y = about_y};
    for (int i = 0; i <= columns; i++)
        for (int j = 0; j <= rows; j++) {
            vertex corner = grid_vertex(index, (double)i / columns, (double)j / rows);
            object->bound = fmax(object->bound, dot(corner.position, corner.position));
            corner.position = along(centre, turn(object, corner.position), 1);
            corner.normal = turn(object, corner.normal);
            object->grid[i][j] = corner;
        }
}

void lights_model_pose(const lights_model *model) {
    double t = model->time;
    build_checker();
    place(FLOOR, 1, 1, (xyz){0, -1.25, 0}, -M_PI / 2, 0);
    place(SPHERE, 48, 24, (xyz){-1.75, -0.3, 0.3}, 0, 0.15 * t);
    place(TORUS, 64, 32, (xyz){1.7, -0.3, -0.2}, 0.3 * t, 0.4 * t);
    xyz lamps[3] = {along((xyz){0}, unit((xyz){0.45, 0.75, 0.4}), 6),
                    {2.7 * cos(0.55 * t), -0.35 + 0.35 * sin(0.9 * t), 2.7 * sin(0.55 * t)},
                    {0, 3.4, 0.8}};
    for (int i = 0; i < 3; i++)
        place(FIRST_MARKER + i, 12, model->lights >> i & 1 ? 8 : 0, lamps[i], 0, 0);
}

typedef struct hit {
    int object;
    const vertex *corners[3];
    double distance, weights[3];
} hit;

/* Meets the triangle's plane; true if that is inside it, and from the front. */
static bool meet(hit *at, xyz from, xyz ray) {
    xyz origin = at->corners[0]->position, offset = along(from, origin, -1);
    xyz a = along(at->corners[1]->position, origin, -1);
    xyz b = along(at->corners[2]->position, origin, -1);
    xyz p = cross(ray, b), q = cross(offset, a);
    double determinant = dot(a, p), u = dot(offset, p) / determinant, v = dot(ray, q) / determinant;
    at->distance = dot(b, q) / determinant;
    at->weights[0] = 1 - u - v, at->weights[1] = u, at->weights[2] = v;
    return determinant > 1e-14 && u >= 0 && v >= 0 && u + v <= 1;
}

static void trace_object(int index, xyz from, xyz ray, double near, hit *nearest) {
    const struct object *object = &objects[index];
    xyz aside = cross(along(object->centre, from, -1), unit(ray));
    for (int cell = 0; dot(aside, aside) <= object->bound && cell < object->columns * object->rows;
         cell++)
        for (int half = 0; half < 2; half++) {
            int i = cell / object->rows, j = cell % object->rows;
            hit at = {index, .corners = {&object->grid[i + half][j], &object->grid[i + 1][j + half],
                                         &object->grid[i][j + 1]}};
            if (meet(&at, from, ray) && at.distance > near && at.distance < nearest->distance)
                *nearest = at;
        }
}

static vertex interpolate(const hit *at) {
    vertex mixed = {0};
    for (int i = 0; i < 3; i++) {
        mixed.position = along(mixed.position, at->corners[i]->position, at->weights[i]);
        mixed.normal = along(mixed.normal, at->corners[i]->normal, at->weights[i]);
        mixed.u += at->corners[i]->u * at->weights[i];
        mixed.v += at->corners[i]->v * at->weights[i];
    }
    mixed.normal = unit(mixed.normal);
    return mixed;
}

static double diffuse_map(const lights_model *model, hit at, xyz eye, xyz forward,
                          model_pixel pixel) {
    const double step = 1e-4, floor_scale = model->floor_uv_scale;
    const double scales[3][2] = {{floor_scale, floor_scale}, {2, 1}, {4, 1}};
    double su = 128 * scales[at.object][0], sv = 128 * scales[at.object][1], longest = 0;
    vertex here = interpolate(&at);
    for (int axis = 0; axis < 2; axis++) {
        meet(&at, eye, camera_ray(forward, 45 * DEGREE, pixel, step * !axis, step * axis));
        vertex next = interpolate(&at);
        longest = fmax(longest, hypot(su * (next.u - here.u), sv * (next.v - here.v)) / step);
    }
    double lambda = fmin(fmax(log2(longest), 0), 7), value = 0;
    for (int level = 0; level < 8; level++)
        value +=
            fmax(1 - fabs(lambda - level), 0) *
            bilinear(checker_texel, level, ldexp(su * here.u, -level), ldexp(sv * here.v, -level));
    return value;
}

/* The light's strength at a point, and the direction to it. */
static double arriving(const lights_model *model, int light, xyz at, xyz *to_light) {
    static const double spot_falloff[3] = {1, 0.05, 0.06}, intensities[3] = {0.55, 3.5, 5};
    xyz lamp = objects[FIRST_MARKER + light].centre, offset = light ? along(lamp, at, -1) : lamp;
    const double *k = light == 1 ? model->point_falloff : spot_falloff;
    double d = sqrt(dot(offset, offset)), t = model->time;
    *to_light = unit(offset);
    double strength = intensities[light] / (light ? k[0] + k[1] * d + k[2] * d * d : 1);
    if (light == 2) {
        xyz aim = {2.4 * sin(0.45 * t), -1.25, 1.2 * cos(0.7 * t)};
        double c = dot(*to_light, unit(along(lamp, aim, -1)));
        double outer = cos(model->outer * DEGREE), inner = cos(model->inner * DEGREE);
        strength *= inner > outer ? smooth(outer, inner, c) : c >= outer;
    }
    hit blocker = {-1, .distance = light ? d : INFINITY};
    for (int i = SPHERE; model->shadows && i <= TORUS; i++)
        trace_object(i, at, *to_light, 1e-6, &blocker);
    return blocker.object < 0 ? strength : 0;
}

static void blinn_phong(const lights_model *model, int object, vertex at, double map, xyz eye,
                        double color[3]) {
    static const double albedos[3][3] = {{0.5, 0.51, 0.55}, {0.78, 0.72, 0.62}, {0.3, 0.42, 0.6}};
    static const double ambient[3] = {0.07, 0.08, 0.11}, speculars[3] = {0.12, 0.25, 0.9};
    const double shininess[3] = {model->floor_shininess, 24, model->torus_shininess};
    for (int c = 0; c < 3; c++)
        color[c] = albedos[object][c] * map * ambient[c];
    for (int light = 0; light < 3; light++) {
        xyz l;
        double strength = arriving(model, light, at.position, &l) * (model->lights >> light & 1);
        xyz h = unit(along(l, unit(along(eye, at.position, -1)), 1));
        double n_l = dot(at.normal, l);
        double gloss = n_l >= 0.0001 ? pow(sat(dot(at.normal, h)), shininess[object]) : 0;
        for (int c = 0; c < 3; c++)
            color[c] += light_colors[light][c] * strength *
                        (albedos[object][c] * map * sat(n_l) + speculars[object] * gloss);
    }
}

void lights_model_pixel(const void *any, model_pixel pixel, uint8_t rgb[3]) {
    const lights_model *model = any;
    xyz forward = {-cos(model->phi) * sin(model->theta), -sin(model->phi),
                   -cos(model->phi) * cos(model->theta)};
    xyz eye = along((xyz){0, -0.2, 0}, forward, -model->radius);
    hit at = {-1, .distance = 100};
    for (int i = 0; i < OBJECTS; i++)
        trace_object(i, eye, camera_ray(forward, 45 * DEGREE, pixel, 0, 0), 0.1, &at);
    double color[3] = {0.06, 0.07, 0.09};
    if (at.object >= 0 && at.object < FIRST_MARKER)
        blinn_phong(model, at.object, interpolate(&at),
                    model->plain ? 1 : diffuse_map(model, at, eye, forward, pixel), eye, color);
    for (int c = 0; c < 3; c++)
        rgb[c] = to_byte(at.object < FIRST_MARKER ? color[c]
                                                  : light_colors[at.object - FIRST_MARKER][c]);
}

/* ---- The GGX lab, on the exact sphere ---- */

static const double plain_albedo[3] = {0.42, 0.16, 0.065}, band_albedo[3] = {0.58, 0.27, 0.11};

static double band_texel(int x, int y, int channel) {
    double u = (x + 0.5) / 256, v = (fmin(fmax(y, 0), 255) + 0.5) / 256;
    double b = smooth(-0.25, 0.25, sin(8 * M_PI * v + 0.4 * cos(2 * M_PI * u) * sin(M_PI * v)));
    return to_byte((1 - b) * plain_albedo[channel] + b * band_albedo[channel]) / 255.0;
}

static double smith(double alpha, double c) {
    return 2 * c / (c + sqrt(alpha * alpha + (1 - alpha * alpha) * c * c));
}

static double ggx_radiance(const ggx_model *model, xyz n, xyz v, double base) {
    double az = model->azimuth * DEGREE, el = model->elevation * DEGREE;
    xyz l = {cos(el) * sin(az), sin(el), cos(el) * cos(az)}, h = unit(along(l, v, 1));
    double n_l = dot(n, l), n_v = dot(n, v), n_h = sat(dot(n, h));
    if (n_l <= 0 || n_v <= 0)
        return 0;
    double alpha = model->roughness * model->roughness, m = model->metallic;
    double d = alpha * alpha / (M_PI * pow(n_h * n_h * (alpha * alpha - 1) + 1, 2));
    double f0 = 0.04 * (1 - m) + base * m, f = f0 + (1 - f0) * pow(1 - sat(dot(v, h)), 5);
    double specular = d * smith(alpha, n_l) * smith(alpha, n_v) * f / fmax(4 * n_l * n_v, 1e-8);
    return 4 * n_l *
           (model->specular * specular + model->diffuse * (1 - f) * (1 - m) * base / M_PI);
}

void ggx_model_pixel(const void *any, model_pixel pixel, uint8_t rgb[3]) {
    static const double background[3] = {0.025, 0.035, 0.045};
    const ggx_model *model = any;
    xyz eye = {0, 0, 3}, ray = unit(camera_ray((xyz){0, 0, -1}, 60 * DEGREE, pixel, 0, 0));
    double middle = -dot(eye, ray), chord = middle * middle - 8;
    for (int c = 0; c < 3; c++) {
        rgb[c] = to_byte(background[c]);
        if (chord < 0)
            continue;
        xyz n = along(eye, ray, middle - sqrt(chord));
        double base = model->texture ? bilinear(band_texel, c, 128 * atan2(n.z, n.x) / M_PI,
                                                256 * acos(n.y) / M_PI)
                                     : plain_albedo[c];
        double x = ggx_radiance(model, n, along((xyz){0}, ray, -1), base), mapped = x / (1 + x);
        rgb[c] =
            to_byte(mapped <= 0.0031308 ? 12.92 * mapped : 1.055 * pow(mapped, 1 / 2.4) - 0.055);
    }
}
