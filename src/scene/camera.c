#include "scene/camera.h"

#include "scene/extent.h"
#include "scene/objects.h"

#include <math.h>
#include <string.h>

static const pen_field fields[] = {PEN_FIELD(pen_camera_desc, eye, -FLT_MAX, FLT_MAX),
                                   PEN_FIELD(pen_camera_desc, target, -FLT_MAX, FLT_MAX),
                                   PEN_FIELD(pen_camera_desc, up, -FLT_MAX, FLT_MAX),
                                   PEN_FIELD(pen_camera_desc, fov_y, 0, 3.1415925f),
                                   PEN_FIELD(pen_camera_desc, height, 0, FLT_MAX),
                                   PEN_FIELD(pen_camera_desc, z_near, 0, FLT_MAX),
                                   PEN_FIELD(pen_camera_desc, z_far, 0, FLT_MAX),
                                   PEN_FIELD(pen_camera_desc, shift, -1000, 1000),
                                   PEN_FIELD(pen_camera_desc, pixel_aspect, 0, 1000)};

/* Of the way to the target, where no z_near is given. */
static const double NEAR_SHARE = 1e-4;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Returns the length that it had. */
static double normalize(double v[3]) {
    double length = sqrt(dot(v, v));
    for (int i = 0; i < 3 && length > 0; i++)
        v[i] /= length;
    return length;
}

static void find_right_and_up(const float wanted_up[3], pen_camera *camera) {
    /* Straight down or up, the last choice keeps +X to the right. */
    double choices[][3] = {{wanted_up[0], wanted_up[1], wanted_up[2]},
                           {0, 1, 0},
                           {0, 0, camera->forward[1] < 0 ? -1 : 1}};
    for (size_t i = 0; i < PEN_COUNT_OF(choices); i++) {
        normalize(choices[i]);
        cross(camera->forward, choices[i], camera->right);
        if (normalize(camera->right) > 1e-6)
            break;
    }
    cross(camera->right, camera->forward, camera->up);
}

pen_result pen_camera_resolve(const pen_camera_desc *desc, pen_camera *camera) {
    pen_camera_desc d;
    PEN_TRY(PEN_DESC_READ(pen_camera_desc, &d, desc));
    PEN_TRY(
        pen_check_enum("pen_camera_desc.projection", d.projection, PEN_PROJECTION_ORTHOGRAPHIC));
    PEN_TRY(pen_check_fields(&d, fields, PEN_COUNT_OF(fields)));
    for (int i = 0; i < 3; i++) {
        camera->eye[i] = d.eye[i];
        camera->forward[i] = (double)d.target[i] - d.eye[i];
    }
    double distance = normalize(camera->forward);
    if (distance == 0)
        return pen_invalid("pen_camera_desc.eye and .target are the same point");
    find_right_and_up(d.up, camera);

    camera->orthographic = d.projection == PEN_PROJECTION_ORTHOGRAPHIC;
    if (camera->orthographic && d.height == 0)
        return pen_invalid("pen_camera_desc.height is 0: an orthographic camera needs one");
    camera->half_height =
        camera->orthographic ? d.height / 2.0 : tan((d.fov_y > 0 ? d.fov_y : M_PI_4) / 2);
    camera->shift[0] = d.shift[0], camera->shift[1] = d.shift[1];
    camera->pixel_aspect = d.pixel_aspect > 0 ? fmax(d.pixel_aspect, 1e-3) : 1;
    camera->z_near = d.z_near > 0 ? d.z_near : distance * NEAR_SHARE;
    camera->z_far = d.z_far > 0 ? d.z_far : camera->orthographic ? distance * 1e3 : INFINITY;
    if (camera->z_far <= camera->z_near)
        return pen_invalid("pen_camera_desc.z_far is %g, which is not beyond z_near at %g",
                           camera->z_far, camera->z_near);
    return PEN_OK;
}

static pen_result check_aspect(float aspect) {
    if (!(aspect > 0) || isinf(aspect))
        return pen_invalid("aspect is %g: it must be finite and above 0", aspect);
    return PEN_OK;
}

static void write_view(const pen_camera *camera, float m[16]) {
    const double *rows[] = {camera->right, camera->up, camera->forward};
    for (size_t row = 0; row < 3; row++) {
        double sign = row == 2 ? -1 : 1;
        for (size_t column = 0; column < 3; column++)
            m[4 * column + row] = (float)(sign * rows[row][column]);
        m[12 + row] = (float)(-sign * dot(rows[row], camera->eye));
        m[4 * row + 3] = 0;
    }
    m[15] = 1;
}

static void write_projection(const pen_camera *camera, double aspect, float m[16]) {
    double span = camera->z_far - camera->z_near;
    memset(m, 0, 16 * sizeof *m);
    m[0] = (float)(1 / (camera->half_height * aspect * camera->pixel_aspect));
    m[5] = (float)(1 / camera->half_height);
    for (int axis = 0; axis < 2; axis++)
        m[(camera->orthographic ? 12 : 8) + axis] =
            (float)((camera->orthographic ? -2 : 2) * camera->shift[axis] + 0.0);
    if (camera->orthographic) {
        m[10] = (float)(1 / span);
        m[14] = (float)(camera->z_far / span);
        m[15] = 1;
    } else {
        m[10] = (float)(camera->z_near / span);
        m[14] = (float)(camera->z_near * (1 + camera->z_near / span));
        m[11] = -1;
    }
}

pen_result pen_camera_get_matrices(const pen_camera_desc *camera, float aspect,
                                   float view_from_world[16], float clip_from_view[16]) {
    pen_camera resolved;
    PEN_TRY(pen_camera_resolve(camera, &resolved));
    PEN_TRY(check_aspect(aspect));
    if (view_from_world)
        write_view(&resolved, view_from_world);
    if (clip_from_view)
        write_projection(&resolved, aspect, clip_from_view);
    return PEN_OK;
}

/* ---- Intrinsics and pose -------------------------------------------------------------------- */

pen_result pen_camera_set_intrinsics(pen_camera_desc *camera, uint32_t width, uint32_t height,
                                     const float intrinsics[4]) {
    pen_camera_desc d;
    PEN_TRY(PEN_DESC_READ(pen_camera_desc, &d, camera));
    PEN_REQUIRE(intrinsics);
    PEN_TRY(pen_check_finite("intrinsics", intrinsics, 4));
    const double fx = intrinsics[0], fy = intrinsics[1];
    if (!width || !height || fx <= 0 || fy <= 0)
        return pen_invalid("the size, fx and fy must be above 0");
    if (fx > 1000 * fy || fy > 1000 * fx)
        return pen_invalid("fx and fy differ by more than a factor of 1000");
    if (d.projection == PEN_PROJECTION_ORTHOGRAPHIC)
        d.height = (float)(height / fy);
    else
        d.fov_y = (float)(2 * atan(height / (2 * fy)));
    d.pixel_aspect = (float)(fy / fx);
    d.shift[0] = (float)(0.5 - (double)intrinsics[2] / width);
    d.shift[1] = (float)((double)intrinsics[3] / height - 0.5);
    PEN_TRY(pen_check_fields(&d, fields, PEN_COUNT_OF(fields)));
    return PEN_DESC_WRITE(pen_camera_desc, camera, &d);
}

pen_result pen_camera_get_intrinsics(const pen_camera_desc *camera, uint32_t width, uint32_t height,
                                     float intrinsics[4]) {
    pen_camera resolved;
    PEN_TRY(pen_camera_resolve(camera, &resolved));
    PEN_REQUIRE(intrinsics);
    if (!width || !height)
        return pen_invalid("the size must be above 0");
    const double fy = height / (2 * resolved.half_height);
    intrinsics[0] = (float)(fy / resolved.pixel_aspect);
    intrinsics[1] = (float)fy;
    intrinsics[2] = (float)(width * (0.5 - resolved.shift[0]));
    intrinsics[3] = (float)(height * (0.5 + resolved.shift[1]));
    return PEN_OK;
}

/* Loose enough for a matrix that was printed with three decimals. */
static pen_result check_rigid(const float m[16], double axes[3][3]) {
    static const double TOLERANCE = 0.01;
    PEN_TRY(pen_check_finite("world_from_camera", m, 16));
    if (fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) > 1e-5f)
        return pen_invalid("the matrix's last row is not 0, 0, 0, 1: is it transposed?");
    for (int i = 0; i < 9; i++)
        axes[i / 3][i % 3] = m[i / 3 * 4 + i % 3];
    for (int i = 0; i < 9; i++)
        if (fabs(dot(axes[i / 3], axes[i % 3]) - (i / 3 == i % 3)) > TOLERANCE)
            return pen_invalid("the matrix scales or shears, but a pose only turns and moves");
    double third[3];
    cross(axes[0], axes[1], third);
    if (dot(third, axes[2]) < 0)
        return pen_invalid("the matrix mirrors, but a pose only turns and moves");
    return PEN_OK;
}

pen_result pen_camera_set_pose(pen_camera_desc *camera, const float world_from_camera[16]) {
    pen_camera_desc d;
    double axes[3][3], sight[3], eye[3];
    PEN_TRY(PEN_DESC_READ(pen_camera_desc, &d, camera));
    PEN_REQUIRE(world_from_camera);
    PEN_TRY(check_rigid(world_from_camera, axes));
    for (int i = 0; i < 3; i++) {
        sight[i] = (double)d.target[i] - d.eye[i];
        eye[i] = world_from_camera[12 + i];
    }
    const double length = normalize(sight), before = length > 0 ? length : 1;
    /* Rounding the target then turns the view by less than a millionth of a radian. */
    const double distance = fmax(before, sqrt(dot(eye, eye)) / 8);
    if (distance > before && d.z_near == 0)
        d.z_near = (float)(before * NEAR_SHARE);
    normalize(axes[2]);
    for (int i = 0; i < 3; i++) {
        d.eye[i] = (float)eye[i];
        d.target[i] = (float)(eye[i] - distance * axes[2][i]);
        d.up[i] = (float)axes[1][i];
    }
    PEN_TRY(pen_check_fields(&d, fields, PEN_COUNT_OF(fields)));
    return PEN_DESC_WRITE(pen_camera_desc, camera, &d);
}

/* ---- Framing, in the camera's axes: x to the right, y up and z forward ----------------------- */

/* How much of the picture's width or height a framed scene spans. */
static const double FILL = 0.9;

/* The tightest pyramid of given slopes around the scene; with slopes of 0, the tightest box. */
typedef struct fit {
    double centre[3], half_size[3]; /* x and y are measured at z = 0 */
    double touch_z[2];              /* the mean z at which the sides touch the scene */
} fit;

static fit fit_sides(const pen_scene *scene, const pen_camera *camera, const double slopes[2]) {
    const double *axes[] = {camera->right, camera->up, camera->forward};
    pen_extent extent = {0};
    for (int side = 0; side < PEN_EXTENT_DIRECTIONS; side++) {
        int axis = side % 3;
        for (int i = 0; i < 3; i++)
            extent.directions[side][i] = (side < 3 ? 1 : -1) * axes[axis][i] -
                                         (axis < 2 ? slopes[axis] : 0) * camera->forward[i];
    }
    fit found = {0};
    if (!pen_scene_extent(scene, &extent))
        return found;
    for (int axis = 0; axis < 3; axis++) {
        found.centre[axis] = (extent.reach[axis] - extent.reach[axis + 3]) / 2;
        found.half_size[axis] = (extent.reach[axis] + extent.reach[axis + 3]) / 2;
    }
    for (int axis = 0; axis < 2; axis++)
        found.touch_z[axis] = (dot(extent.points[axis], camera->forward) +
                               dot(extent.points[axis + 3], camera->forward)) /
                              2;
    return found;
}

/* Moves the eye to the nearest place that shows everything, but no nearer than it is. */
static void place_perspective_eye(const pen_scene *scene, const pen_camera *camera, double aspect,
                                  double eye[3]) {
    double slopes[] = {FILL * camera->half_height * aspect, FILL * camera->half_height};
    fit sides = fit_sides(scene, camera, slopes);
    for (int axis = 0; axis < 2; axis++)
        eye[2] = fmin(eye[2], -sides.half_size[axis] / slopes[axis]);
    /* One axis has room to spare. To centre it, Newton's method narrows its pyramid until the
     * apex is at the eye. */
    for (int step = 0; step < 2; step++) {
        for (int axis = 0; axis < 2; axis++)
            slopes[axis] +=
                (sides.half_size[axis] + slopes[axis] * eye[2]) / (sides.touch_z[axis] - eye[2]);
        sides = fit_sides(scene, camera, slopes);
    }
    eye[0] = sides.centre[0];
    eye[1] = sides.centre[1];
}

static pen_result store_point(const pen_camera *camera, const double point[3], float world[3]) {
    for (int i = 0; i < 3; i++) {
        double value =
            point[0] * camera->right[i] + point[1] * camera->up[i] + point[2] * camera->forward[i];
        if (!(fabs(value) <= FLT_MAX))
            return pen_invalid("the scene is too large to frame");
        world[i] = (float)value;
    }
    return PEN_OK;
}

/* Takes from the desc only what framing keeps, so that the rest may be left at zero. */
static pen_result resolve_direction(pen_camera_desc desc, pen_camera *camera) {
    if (desc.eye[0] == desc.target[0] && desc.eye[1] == desc.target[1] &&
        desc.eye[2] == desc.target[2]) {
        memset(desc.eye, 0, sizeof desc.eye);
        memcpy(desc.target, (float[3]){0, 0, -1}, sizeof desc.target);
    }
    desc.height = 1;
    desc.z_far = desc.z_near = 0;
    return pen_camera_resolve(&desc, camera);
}

pen_result pen_scene_frame_camera(const pen_scene *scene, float aspect, pen_camera_desc *camera) {
    PEN_REQUIRE(scene);
    pen_camera_desc desc;
    pen_camera view;
    PEN_TRY(PEN_DESC_READ(pen_camera_desc, &desc, camera));
    PEN_TRY(check_aspect(aspect));
    PEN_TRY(resolve_direction(desc, &view));

    /* The scene stays on the lens's axis, so a shift leaves it less of the picture. */
    const double room[] = {fmax(1 - 2 * fabs(view.shift[0]), 0.1),
                           fmax(1 - 2 * fabs(view.shift[1]), 0.1)};
    const double shape = aspect * view.pixel_aspect * room[0] / room[1];
    view.half_height *= room[1];

    fit box = fit_sides(scene, &view, (double[2]){0, 0});
    double radius = sqrt(dot(box.half_size, box.half_size));
    double half_height = fmax(box.half_size[0] / shape, box.half_size[1]) / FILL / room[1];
    /* Any closer, and floats could not tell the eye from the target. */
    double least = 2e-6 * sqrt(dot(box.centre, box.centre));
    bool has_size = radius > 1e-7 * least;
    radius = fmax(has_size ? radius : 1, least);

    double eye[] = {box.centre[0], box.centre[1], box.centre[2] - 3 * radius};
    if (view.orthographic) {
        desc.height = (float)fmin(2 * fmax(half_height, 0.01 * radius), FLT_MAX);
    } else if (has_size) {
        eye[2] = box.centre[2] - box.half_size[2] - fmax(0.1 * radius, least);
        place_perspective_eye(scene, &view, shape, eye);
    }
    PEN_TRY(store_point(&view, eye, desc.eye));
    PEN_TRY(store_point(&view, (double[3]){eye[0], eye[1], box.centre[2]}, desc.target));
    return PEN_DESC_WRITE(pen_camera_desc, camera, &desc);
}
