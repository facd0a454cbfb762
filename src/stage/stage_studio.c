/* How strong the studio is beside a scene's own lights, and the exposure that goes with it. */
#include "stage_private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The studio, at intensity 1, gives a surface about this many lux. */
static const double STUDIO_LUX = M_PI;
/* Enough to show shapes and reflections in the shade, and little enough to leave it shade. */
static const double FILL_SHARE = 0.2;

/* A lamp's bulbs light its shade and leave its body to the studio. A product's sun is a key light.
 */
static const double LAMP_SHARE = 1.5, SUN_SHARE = 0.5;
/* At this exposure, the studio shows a matt surface that faces the usual cameras as its base
 * colour. */
static const double STUDIO_EXPOSURE = 0.375;
/* A sun meets the well-lit surfaces at about this cosine. */
static const double SUN_COSINE = 0.7;
/* Surfaces that glow more than this on average, in studios, are the light. */
static const double BRIGHT_GLOW = 1.5;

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

static bool is_within(const pen_scene_info *bounds, const float point[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (point[axis] <= bounds->bounds_min[axis] || point[axis] >= bounds->bounds_max[axis])
            return false;
    return true;
}

static bool read_lit(const pen_scene *scene, pen_light_id id, pen_light_desc *light) {
    light->struct_size = sizeof *light;
    return !pen_scene_get_light(scene, id, light) && !(light->flags & PEN_LIGHT_HIDDEN) &&
           light->intensity > 0;
}

static void classify(stage *shown, const pen_light_id *ids, size_t count) {
    pen_scene_info bounds = subject_world_bounds(&shown->subjects->at_rest);
    size_t lit = 0, own = 0, suns = 0, bulbs = 0;
    pen_light_desc light;
    shown->lighting.has_unseen = false;
    for (size_t i = 0; i < count; i++) {
        if (!read_lit(shown->scene, ids[i], &light))
            continue;
        lit++;
        shown->lighting.has_unseen |= light.flags & PEN_LIGHT_VISIBLE &&
                                      (light.type == PEN_LIGHT_DIRECTIONAL ||
                                       (light.type != PEN_LIGHT_RECT && light.radius == 0));
    }
    for (size_t m = 0; m < shown->models.count; m++) {
        const staged_model *model = &shown->models.items[m];
        for (size_t i = 0; i < model->lights.count; i++) {
            if (!read_lit(shown->scene, model->lights.items[i].id, &light))
                continue;
            own++;
            suns += light.type == PEN_LIGHT_DIRECTIONAL;
            bulbs += light.type != PEN_LIGHT_DIRECTIONAL && is_within(&bounds, light.position);
        }
    }
    shown->lighting.kind = suns == lit           ? LIGHTS_OWN_SUNS
                           : own == lit && bulbs ? LIGHTS_OWN_BULBS
                                                 : LIGHTS_ELSEWHERE;
}

bool studio_measure(stage *shown, app_error *error) {
    pen_light_id *ids;
    size_t count;
    if (!stage_list_lights(shown->scene, &ids, &count, error))
        return false;
    double lux = count ? typical_lux(shown->scene, ids, count, true) : 0;
    if (count && lux == 0) /* narrow spots pass between the points */
        lux = typical_lux(shown->scene, ids, count, false);
    shown->lighting.lux = lux;
    classify(shown, ids, count);
    free(ids);
    return true;
}

/* The exposure goes by the light alone wherever that is known, so that it is the same for a black
 * product as for a white one, and for every variant of it. */
studio_setting studio_choose(const stage *shown, const render_options *options) {
    const lighting *lights = &shown->lighting;
    const double own = lights->lux / STUDIO_LUX;
    const bool may_fix = options->exposure_auto == OPTION_EXPOSURE_AUTO &&
                         !strcmp(options->env, "studio") && !shown->generated &&
                         (own == 0 || lights->kind != LIGHTS_ELSEWHERE) &&
                         !camera_is_indoors(shown, options);
    const bool is_lamp = may_fix && own > 0 && lights->kind == LIGHTS_OWN_BULBS;
    const double intensity = !options->env_intensity_auto ? options->env_intensity
                             : own > 0                    ? fmin((is_lamp   ? LAMP_SHARE
                                                                  : may_fix ? SUN_SHARE
                                                                            : FILL_SHARE) *
                                                                     lights->lux / STUDIO_LUX,
                                                                 1e30)
                                                          : 1;
    const double ambient =
        fmaxf(fmaxf(options->ambient[0], options->ambient[1]), options->ambient[2]);
    const double total = intensity + ambient + (is_lamp ? 0 : SUN_COSINE * own);
    studio_setting studio = {.intensity = (float)intensity};
    studio.sets_exposure = may_fix && intensity > 0 && (!is_lamp || intensity >= own) &&
                           shown->subjects->at_rest.glow <= BRIGHT_GLOW * total;
    if (studio.sets_exposure)
        studio.exposure = (float)fmin(fmax(STUDIO_EXPOSURE - log2(total), -64), 64);
    return studio;
}

float studio_turn(const stage *shown, const render_options *options) {
    const bool z_is_up = stage_z_is_up(shown, options);
    float orbit[2] = {0};
    if (options->framing == OPTION_FRAMING_ALL ||
        !subject_face_opening(&shown->subjects->at_rest,
                              (float[]){0, (float)!z_is_up, (float)z_is_up}, orbit))
        return 0;
    return (float)(round(orbit[0] / M_PI_2) * M_PI_2);
}

bool stage_may_be_dark(const stage *shown, const render_options *options) {
    return options->shadows == OPTION_SHADOWS_AUTO && options->bounces_auto &&
           strcmp(options->env, "none") != 0 && shown->lighting.kind == LIGHTS_OWN_SUNS &&
           (camera_is_indoors(shown, options) || shown->subjects->at_rest.has_strays);
}

pen_render_desc stage_render_desc(const stage *shown, const render_options *options) {
    pen_render_desc desc = options_render_desc(options);
    if (shown->subjects->at_rest.dome_is_dark && !strcmp(options->env, "studio") &&
        stage_may_be_dark(shown, options))
        desc.shadows = PEN_SHADOWS_LIGHTS, desc.bounces = 0;
    desc.background_image = shown->photograph;
    studio_setting studio = studio_choose(shown, options);
    if (studio.sets_exposure) {
        desc.flags &= ~(uint32_t)PEN_RENDER_AUTO_EXPOSURE;
        desc.exposure_ev += studio.exposure;
    }
    subject framed;
    app_error unused;
    if (!options->ground || !stage_get_subject(shown, options, &framed, &unused) || !framed.outline)
        return desc;
    const float *low = framed.bounds.bounds_min, *high = framed.bounds.bounds_max;
    desc.subject_radius = hypotf(hypotf(high[0] - low[0], high[1] - low[1]), high[2] - low[2]) / 2;
    if (options->ground_y_auto) {
        desc.flags |= PEN_RENDER_FIXED_GROUND;
        desc.ground_y =
            subject_world_bounds(&framed).bounds_min[stage_z_is_up(shown, options) ? 2 : 1];
    }
    return desc;
}
