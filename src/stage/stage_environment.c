/* Light from all around, and how strong the studio is beside a scene's own lights. */
#include "stage_private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The fill ---- */

/* The studio, at intensity 1, gives a surface about this many lux. */
static const double STUDIO_LUX = M_PI;
/* Enough to show shapes and reflections in the shade, and little enough to leave it shade. */
static const double FILL_SHARE = 0.2;

enum { PROBES_A_SIDE = 6, PROBES = PROBES_A_SIDE * PROBES_A_SIDE * PROBES_A_SIDE };
enum { MOST_PROBED_LIGHTS = 2048 };

/* Close to the renderer's own value; only its order of magnitude matters here. */
static double lux_at(const pen_light_desc *light, const double point[3], bool within_cone) {
    double lux = light->intensity *
                 (0.2126 * light->color[0] + 0.7152 * light->color[1] + 0.0722 * light->color[2]);
    if (light->type == PEN_LIGHT_DIRECTIONAL)
        return lux;
    double squared = 0, along = 0, axis_squared = 0;
    for (int i = 0; i < 3; i++) {
        double offset = point[i] - light->position[i];
        squared += offset * offset;
        along += offset * light->direction[i];
        axis_squared += (double)light->direction[i] * light->direction[i];
    }
    double distance = sqrt(squared);
    if (distance == 0 || distance >= light->range)
        return 0;
    if (light->type == PEN_LIGHT_RECT || light->type == PEN_LIGHT_DISC)
        lux *= fmax(along / (distance * sqrt(axis_squared)), 0);
    if (within_cone && light->type == PEN_LIGHT_SPOT &&
        along < distance * sqrt(axis_squared) * cosf(light->outer_angle))
        return 0;
    double reach = distance / light->range;
    lux *= 1 - reach * reach * reach * reach;
    if (light->falloff == PEN_FALLOFF_POLYNOMIAL)
        return lux / (light->attenuation[0] + light->attenuation[1] * distance +
                      light->attenuation[2] * squared);
    return lux / (light->falloff == PEN_FALLOFF_THREE ? pow(distance, light->decay) : squared);
}

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The median over the lit points of a grid through the scene, or 0 if none is lit. A mean would
 * follow whichever point lies nearest to a lamp. */
static double typical_lux(const pen_scene *scene, const pen_light_id *ids, size_t count,
                          bool within_cone) {
    pen_scene_info info = stage_scene_info(scene);
    double points[PROBES][3], lux[PROBES] = {0};
    for (int p = 0; p < PROBES; p++) {
        for (int axis = 0, cell = p; axis < 3; axis++, cell /= PROBES_A_SIDE) {
            double low = info.bounds_min[axis], high = info.bounds_max[axis];
            points[p][axis] = low + (high - low) * (cell % PROBES_A_SIDE + 0.5) / PROBES_A_SIDE;
        }
    }
    size_t stride = count / MOST_PROBED_LIGHTS + 1;
    for (size_t i = 0; i < count; i++) {
        pen_light_desc light = {.struct_size = sizeof light};
        if (pen_scene_get_light(scene, ids[i], &light) || light.flags & PEN_LIGHT_HIDDEN)
            continue;
        bool is_sun = light.type == PEN_LIGHT_DIRECTIONAL;
        /* A profile counts as even in all directions. */
        if (!is_sun && i % stride == 0)
            pen_scene_convert_light_intensity(
                scene, &light, light.profile.value ? PEN_UNIT_LUMENS : PEN_UNIT_CANDELAS,
                &light.intensity);
        light.intensity /= light.profile.value ? 4 * (float)M_PI : 1;
        for (int p = 0; p < PROBES && (is_sun || i % stride == 0); p++)
            lux[p] += lux_at(&light, points[p], within_cone) * (is_sun ? 1 : (double)stride);
    }
    for (int p = 0; p < PROBES; p++)
        lux[p] = isfinite(lux[p]) ? lux[p] : 0;
    qsort(lux, PROBES, sizeof *lux, compare_doubles);
    int dark = 0;
    while (dark < PROBES && lux[dark] <= 0)
        dark++;
    return dark < PROBES ? lux[(dark + PROBES) / 2] : 0;
}

bool environment_measure_fill(stage *shown, app_error *error) {
    pen_light_id *ids;
    size_t count;
    if (!stage_list_lights(shown->scene, &ids, &count, error))
        return false;
    double lux = count ? typical_lux(shown->scene, ids, count, true) : 0;
    if (count && lux == 0) /* narrow spots pass between the points */
        lux = typical_lux(shown->scene, ids, count, false);
    shown->fill = lux > 0 ? (float)fmin(FILL_SHARE * lux / STUDIO_LUX, 1e30) : 1;
    free(ids);
    return true;
}

/* ---- Files ---- */

/* Moves the file's texture to the front of those that are kept, loading it if it is not there. */
static bool find_texture(stage *shown, const render_options *options, app_error *error) {
    kept_environment *kept = shown->environments;
    size_t place = 0;
    while (place < KEPT_ENVIRONMENTS - 1 && strcmp(kept[place].path, options->env) != 0)
        place++;
    if (!kept[place].texture.value || strcmp(kept[place].path, options->env) != 0) {
        pen_load_desc load = shown->hooks;
        load.flags = options->strict ? PEN_LOAD_STRICT : 0;
        if (shown->confine_environment && *options->asset_root)
            load.asset_root = options->asset_root;
        pen_texture_id texture;
        if (!app_check(pen_scene_load_texture(shown->scene, options->env, PEN_TEXTURE_SRGB, &load,
                                              &texture),
                       error))
            return false;
        if (kept[place].texture.value)
            pen_scene_remove_texture(shown->scene, kept[place].texture);
        kept[place].texture = texture;
        memcpy(kept[place].path, options->env, sizeof options->env);
    }
    kept_environment found = kept[place];
    memmove(kept + 1, kept, place * sizeof *kept);
    kept[0] = found;
    return true;
}

bool environment_apply(stage *shown, const render_options *options, app_error *error) {
    pen_environment_desc wanted = {.struct_size = sizeof wanted}, now = wanted;
    if (!strcmp(options->env, "studio")) {
        wanted.source = PEN_ENVIRONMENT_STUDIO;
        wanted.intensity = shown->fill;
    } else if (!strcmp(options->env, "daylight")) {
        wanted.source = PEN_ENVIRONMENT_DAYLIGHT;
        wanted.intensity = 1;
        wanted.sun_azimuth = options->sun[0];
        wanted.sun_elevation = options->sun[1];
        wanted.turbidity = options->turbidity;
    } else if (!strcmp(options->env, "sky")) {
        if (!shown->generated)
            return app_fail(error, "env: only the showcase has a sky");
        wanted = shown->sky;
    } else if (strcmp(options->env, "none") != 0) {
        if (!find_texture(shown, options, error))
            return false;
        wanted.source = PEN_ENVIRONMENT_TEXTURE;
        wanted.texture = shown->environments[0].texture;
        wanted.intensity = 1;
    }
    if (!options->env_intensity_auto)
        wanted.intensity = options->env_intensity;
    wanted.rotation = options->env_rotation;
    memcpy(wanted.ambient, options->ambient, sizeof wanted.ambient);
    /* An environment that the program has set itself stays until the options ask for another. */
    if (shown->shares_scene)
        now = shown->environment;
    else
        pen_scene_get_environment(shown->scene, &now);
    if (memcmp(&now, &wanted, sizeof now) != 0 && // NOLINT: the bits are what is compared
        !app_check(pen_scene_set_environment(shown->scene, &wanted), error))
        return false;
    shown->environment = wanted;
    return true;
}
