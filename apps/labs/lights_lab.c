/* The lights lab's parameters, experiments, read-out and controls. */
#include "lab_methods.h"
#include "lights_scene.h"

#include <math.h>

#define PHI_MIN 0.03
#define PHI_MAX (M_PI / 2 - 0.05)
#define RADIUS_MIN 4
#define RADIUS_MAX 16

#define FIELD(name) PARAM_FIELD(lights_values, name)
#define SHININESS(object, value)                                                                   \
    PARAM_FLOAT, FIELD(shininess[object]), .min = 1, .max = 1024, .step = 1, .initial = value
#define CONE_ANGLE(field, value)                                                                   \
    PARAM_FLOAT, FIELD(field), .flags = PARAM_DEGREES, .max = 90, .step = 0.5, .initial = value

static const param rows[] = {
    {"mode", PARAM_CHOICE, FIELD(mode),
     .choices = PARAM_CHOICES("directional", "point", "spot", "all"), .initial = "all",
     .group = "Mode", .help = "Which lights are on"},
    {"shadows", PARAM_SWITCH, FIELD(shadows), .initial = "off",
     .help = "Whether the lights cast shadows"},

    {"animate", PARAM_SWITCH, FIELD(animate), .initial = "on", .group = "Time and camera",
     .help = "Whether time runs"},
    {"time", PARAM_FLOAT, FIELD(time), .step = 0.01, .initial = "0", .placeholder = "SECONDS",
     .help = "Seconds since the start"},
    {"theta", PARAM_FLOAT, FIELD(theta), .step = 0.01, .initial = "0.55", .placeholder = "RADIANS",
     .help = "The camera's angle around the scene, in radians"},
    /* The limit is PHI_MAX as people round it. */
    {"phi", PARAM_FLOAT, FIELD(phi), .min = PHI_MIN, .max = 1.521, .step = 0.01, .initial = "0.36",
     .placeholder = "RADIANS", .help = "The camera's angle above the floor, in radians"},
    {"radius", PARAM_FLOAT, FIELD(radius), .min = RADIUS_MIN, .max = RADIUS_MAX, .step = 0.01,
     .initial = "8.2", .help = "The camera's distance"},

    {"point-falloff", PARAM_FLOAT, FIELD(point_falloff), .step = 0.01, .initial = "1,0.18,0.22",
     .placeholder = "KC,KL,KQ", .group = "Point and spot",
     .help = "The point light fades by 1 / (KC + KL d + KQ d^2)"},
    {"point-position", PARAM_FLOAT, FIELD(point_position),
     PARAM_WORD(lights_values, point_circles, "circling"), .step = 0.01, .initial = "circling",
     .placeholder = "X,Y,Z", .help = "Holds the point light in one place"},
    {"spot-falloff", PARAM_FLOAT, FIELD(spot_falloff), .step = 0.01, .initial = "1,0.05,0.06",
     .placeholder = "KC,KL,KQ", .help = "The spot fades by 1 / (KC + KL d + KQ d^2)"},
    {"spot-inner", CONE_ANGLE(spot_inner, "15"),
     .help = "The half-angle inside which the spot is at full strength"},
    {"spot-outer", CONE_ANGLE(spot_outer, "24"),
     .help = "The half-angle outside which the spot gives no light"},
    {"list-room", PARAM_INTEGER, FIELD(list_room), .min = 1, .max = 4, .step = 1, .initial = "4",
     .help = "How many lights the lab's list holds"},

    {"diffuse-map", PARAM_CHOICE, FIELD(diffuse_map),
     .choices = PARAM_CHOICES("on", "off", "uv-test"), .initial = "on", .group = "Materials",
     .help = "The grey pattern, none, or a coloured UV test image"},
    {"floor-uv-scale", PARAM_FLOAT, FIELD(floor_uv_scale), .step = 0.1, .initial = "6,6",
     .placeholder = "U,V", .help = "How often the map repeats across the floor"},
    {"floor-shininess", SHININESS(OBJECT_FLOOR, "16"), .help = "The floor's Blinn-Phong exponent"},
    {"sphere-shininess", SHININESS(OBJECT_SPHERE, "24"),
     .help = "The sphere's Blinn-Phong exponent"},
    {"torus-shininess", SHININESS(OBJECT_TORUS, "128"), .help = "The torus's Blinn-Phong exponent"},
};

static const lab_experiment experiments[] = {
    {"No falloff", PARAM_CHOICES("mode=point", "point-falloff=1,0,0"),
     "The light carries to the floor's far edge. Only the angle shades it, so depth is hard to "
     "judge."},
    {"Inverse-square falloff", PARAM_CHOICES("mode=point", "point-falloff=0.05,0,1", "time=5.2"),
     "The pool is small, and burns out to white under the light whenever that dips low."},
    {"A hard rim", PARAM_CHOICES("mode=spot", "spot-inner=23.5"),
     "Half a degree is left for the fade, so the rim is sharp enough to show the pixels."},
    {"Swapped cone angles", PARAM_CHOICES("mode=spot", "spot-inner=24", "spot-outer=15"),
     "A shader's smoothstep is undefined here. Penumbra cuts the cone off at the outer angle."},
    {"Too many lights for the list", PARAM_CHOICES("mode=all", "list-room=2"),
     "Three lights do not fit a list of two. The lab says so, where it could have lost the spot."},
    {"A mistyped name", PARAM_CHOICES("point-Position=0,1,2"),
     "The name has a capital letter in it. The lab refuses it, and names the right one."},
    {"Swapped gloss", PARAM_CHOICES("torus-shininess=8", "floor-shininess=256"),
     "The torus's highlights spread out, and the floor's draws in until it looks wet."},
    {"No diffuse map", PARAM_CHOICES("diffuse-map=off"),
     "Each object has one colour, and the lighting is as before."},
    {"A UV test image", PARAM_CHOICES("diffuse-map=uv-test"),
     "Red grows with u, and green with v. The lights' own colours are now hard to tell apart."},
    {"One copy of the pattern", PARAM_CHOICES("floor-uv-scale=1,1"),
     "Four squares by four cover the floor: texture coordinates know nothing of its size."},
};

static bool check_falloff(const char *name, const float k[3], app_error *error) {
    if (k[0] >= 0 && k[1] >= 0 && k[2] >= 0 && k[0] + k[1] + k[2] > 0)
        return true;
    return app_fail(error,
                    "%s is %g,%g,%g, but the denominator must be positive: no coefficient may be "
                    "negative, and one must be above 0",
                    name, k[0], k[1], k[2]);
}

static bool check(const void *any, app_error *error) {
    const lights_values *values = any;
    uint32_t active = values->mode == MODE_ALL ? LAMP_COUNT : 1;
    if (active > values->list_room)
        return app_fail(error,
                        "%u lights are on, but the list has room for %u: raise list-room, or "
                        "choose a mode with one light",
                        active, values->list_room);
    return check_falloff("point-falloff", values->point_falloff, error) &&
           check_falloff("spot-falloff", values->spot_falloff, error);
}

static void readout(const void *any, char text[LAB_TEXT_MAX]) {
    const lights_values *values = any;
    const float *k = values->point_falloff;
    double inner = values->spot_inner * 180 / M_PI, outer = values->spot_outer * 180 / M_PI;
    if (values->mode == LAMP_DIRECTIONAL)
        snprintf(text, LAB_TEXT_MAX,
                 "The light's direction is the same everywhere, and distance does not matter.");
    else if (values->mode == LAMP_POINT)
        snprintf(text, LAB_TEXT_MAX,
                 "The direction is found per pixel, and the falloff is 1/(%.3g + %.3gd + %.3gd²).",
                 k[0], k[1], k[2]);
    else if (values->mode == MODE_ALL)
        snprintf(text, LAB_TEXT_MAX, "Three differently coloured lights are summed per pixel.");
    else if (inner < outer)
        snprintf(text, LAB_TEXT_MAX, "The cone's edge fades smoothly between %.3g° and %.3g°.",
                 inner, outer);
    else
        snprintf(text, LAB_TEXT_MAX,
                 "The inner angle is not below the outer, so the cone has a hard edge at %.3g°.",
                 outer);
}

static void drag(void *any, double turns_x, double turns_y) {
    lights_values *values = any;
    values->theta = (float)(values->theta - 2 * M_PI * turns_x);
    values->phi = (float)fmin(fmax(values->phi + 2 * M_PI * turns_y, PHI_MIN), PHI_MAX);
}

static void wheel(void *any, double pixels) {
    lights_values *values = any;
    values->radius =
        (float)fmin(fmax(values->radius * exp(0.001 * pixels), RADIUS_MIN), RADIUS_MAX);
}

static void advance(void *any, double seconds) {
    lights_values *values = any;
    if (!values->animate)
        return;
    double time = values->time + values->time_remainder + seconds;
    values->time = (float)time;
    values->time_remainder = time - values->time;
}

static bool build(void *parts, pen_scene *scene, pen_renderer *renderer, app_error *error) {
    (void)renderer;
    return lights_scene_build(parts, scene, error);
}

static bool update(const void *values, const void *parts, pen_scene *scene, lab_frame *frame,
                   app_error *error) {
    return lights_scene_update(values, parts, scene, frame, error);
}

static const struct lab_methods methods = {
    .values_size = sizeof(lights_values),
    .parts_size = sizeof(lights_parts),
    .kept_by_experiments = PARAM_CHOICES("animate", "time", "theta", "phi", "radius"),
    .build = build,
    .update = update,
    .readout = readout,
    .check = check,
    .drag = drag,
    .wheel = wheel,
    .advance = advance,
};

const lab_kind lights_lab = {
    .name = "lights",
    .title = "Lights lab",
    .summary = "A directional light, a point light and a spot on Blinn-Phong materials.",
    .params = PARAM_TABLE("parameter", rows),
    .experiments = experiments,
    .experiment_count = APP_COUNT_OF(experiments),
    .live = true,
    .methods = &methods,
};
