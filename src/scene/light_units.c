#include "scene/light.h"

#include "scene/light_profile.h"
#include "scene/objects.h"

#include <math.h>

/* Returns the length that it had. */
static double normalize(double v[3]) {
    const double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (int i = 0; length > 0 && i < 3; i++)
        v[i] /= length;
    return length;
}

void pen_light_frame(const pen_light_desc *light, double forward[3], double right[3]) {
    for (int i = 0; i < 3; i++)
        forward[i] = light->direction[i];
    normalize(forward);
    double ups[3][3] = {
        {light->up[0], light->up[1], light->up[2]}, {0, 1, 0}, {0, 0, forward[1] > 0 ? 1 : -1}};
    for (int choice = 0; choice < 3; choice++) {
        double *up = ups[choice];
        normalize(up);
        for (int i = 0; i < 3; i++)
            right[i] =
                forward[(i + 1) % 3] * up[(i + 2) % 3] - forward[(i + 2) % 3] * up[(i + 1) % 3];
        if (normalize(right) > 1e-5)
            return;
    }
}

double pen_light_projected_area(const pen_light_desc *light) {
    switch (light->type) {
    case PEN_LIGHT_DIRECTIONAL:
        return 0;
    case PEN_LIGHT_RECT:
        return (double)light->size[0] * light->size[1];
    case PEN_LIGHT_TUBE:
        return 2.0 * light->radius * light->length;
    default:
        return M_PI * light->radius * light->radius;
    }
}

/* The share of a spot's intensity at this cosine from its axis, as PEN_CONE_* defines it. */
static double cone_share(const pen_light_desc *light, double cosine) {
    const double outer = cos((double)light->outer_angle), inner = cos((double)light->inner_angle);
    const double s = fmax(fmin((cosine - outer) / fmax(inner - outer, 1e-30), 1), 0);
    return s * s * (light->cone == PEN_CONE_SMOOTHSTEP ? 3 - 2 * s : 1);
}

static double profile_solid_angle(const pen_light_desc *light, const pen_profile *profile) {
    double flux = 0;
    for (uint32_t row = 0; row < profile->rows; row++) {
        const double cosine = cos(pen_profile_row_angle(profile, row));
        const double share = light->type == PEN_LIGHT_SPOT ? cone_share(light, cosine)
                             : pen_light_is_flat(light)    ? cosine > 0
                                                           : 1;
        flux += share * profile->row_flux[row];
    }
    return profile->peak > 0 ? flux / profile->peak : 0;
}

/* Lumens for each candela of the greatest intensity. */
static double solid_angle(const pen_light_desc *light, const pen_profile *profile) {
    if (profile)
        return profile_solid_angle(light, profile);
    if (light->type == PEN_LIGHT_SPOT) {
        const double outer = cos((double)light->outer_angle);
        const double inner = fmax(cos((double)light->inner_angle), outer);
        const double ramp_mean = light->cone == PEN_CONE_SMOOTHSTEP ? 1 / 2.0 : 1 / 3.0;
        return 2 * M_PI * (1 - inner + ramp_mean * (inner - outer));
    }
    return pen_light_is_flat(light) ? M_PI : light->type == PEN_LIGHT_TUBE ? M_PI * M_PI : 4 * M_PI;
}

double pen_light_candelas(const pen_scene *scene, const pen_light_desc *light) {
    const pen_profile *profile =
        light->profile.value ? pen_pool_find(&scene->profiles, light->profile.value) : NULL;
    switch (light->unit) {
    case PEN_UNIT_LUMENS: {
        const double spread = solid_angle(light, profile);
        return spread > 0 ? light->intensity / spread : 0;
    }
    case PEN_UNIT_NITS:
        return light->intensity * pen_light_projected_area(light);
    case PEN_UNIT_DEFAULT:
        return (double)light->intensity * (profile ? profile->peak : 1);
    default:
        return light->intensity;
    }
}

pen_result pen_scene_convert_light_intensity(const pen_scene *scene, const pen_light_desc *desc,
                                             uint32_t unit, float *intensity) {
    PEN_REQUIRE(scene);
    PEN_REQUIRE(intensity);
    pen_light_desc given, one;
    PEN_TRY(pen_light_read(scene, desc, &given));
    pen_light_desc in_unit = given;
    in_unit.unit = unit;
    in_unit.intensity = 1;
    PEN_TRY(pen_light_read(scene, &in_unit, &one));
    const double each = pen_light_candelas(scene, &one);
    *intensity = each > 0 ? (float)fmin(pen_light_candelas(scene, &given) / each, FLT_MAX) : 0;
    return PEN_OK;
}
