#include "options.h"

#include <math.h>
#include <string.h>

#define FIELD(field) PARAM_FIELD(render_options, field)
#define AUTO(field)                                                                                \
    FIELD(field), PARAM_WORD(render_options, field##_auto, "auto"), .initial = "auto"

static const param rows[] = {
    {"size", PARAM_SIZE, FIELD(size), .min = 1, .max = 65536, .initial = "1280x720",
     .group = "Picture", .help = "Width and height in pixels"},
    {"samples", PARAM_INTEGER, AUTO(samples), .min = 1, .max = 65536, .step = 1,
     .help = "Samples a pixel: 1 is one, at its centre; auto spends them where the error is"},
    {"view", PARAM_CHOICE, FIELD(view), .initial = "combined",
     .choices = PARAM_CHOICES("combined", "diffuse", "specular", "albedo", "normal", "depth", "id",
                              "light-count", "illuminance"),
     .help = "What is shown; from albedo on it is data, with no exposure or tone map"},
    {"lux-range", PARAM_FLOAT, AUTO(lux_range), .flags = PARAM_POSITIVE, .max = 1e8,
     .placeholder = "LOW,HIGH",
     .help = "The ends of the illuminance view's scale; auto is three decades that suit the light"},
    {"background", PARAM_COLOR, FIELD(background),
     PARAM_WORD(render_options, background_word, "transparent", "env"), .max = 1, .step = 0.01,
     .image_offset = offsetof(render_options, background_image), .flags = PARAM_ENCODED,
     .placeholder = "white|black|#RRGGBB|R,G,B|PHOTO", .initial = "0.6,0.6,0.6",
     .help = "What lies behind; a colour or a photograph is written as it is"},
    {"exposure", PARAM_FLOAT, FIELD(exposure),
     PARAM_WORD(render_options, exposure_auto, "auto", "meter"), .initial = "auto", .min = -64,
     .max = 64, .step = 0.1, .placeholder = "EV",
     .help = "Stops: 0 multiplies by 1; auto is fixed where the studio is the light, and else "
             "meters the picture"},
    {"exposure-compensation", PARAM_FLOAT, FIELD(exposure_compensation), .min = -16, .max = 16,
     .step = 0.1, .initial = "0", .placeholder = "EV", .help = "Stops added to the exposure"},
    {"white-balance", PARAM_FLOAT, FIELD(white_balance),
     PARAM_WORD(render_options, white_balance_off, "off"), .min = PEN_KELVIN_LEAST,
     .max = PEN_KELVIN_MOST, .step = 50, .initial = "off", .placeholder = "KELVIN",
     .help = "The colour of light that shows as white"},
    {"tonemap", PARAM_CHOICE, FIELD(tonemap), .initial = "neutral",
     .choices = PARAM_CHOICES("neutral", "agx", "aces", "reinhard", "none"),
     .help = "How bright values are brought into range"},
    {"transfer", PARAM_CHOICE, FIELD(transfer), .initial = "srgb",
     .choices = PARAM_CHOICES("srgb", "gamma2.2", "linear"),
     .help = "The encoding of 8-bit output"},
    {"denoise", PARAM_SWITCH, FIELD(denoise), .initial = "on",
     .help = "Clean the noise of sampled light"},
    {"dither", PARAM_SWITCH, FIELD(dither), .initial = "on",
     .help = "Break up banding; never done with one sample or no tone map"},
    {"seed", PARAM_INTEGER, FIELD(seed), .max = UINT32_MAX, .step = 1, .initial = "0",
     .help = "Another gives the same picture with other noise"},

    {"eye", PARAM_FLOAT, AUTO(eye), .group = "Camera",
     .help = "Where the camera is; auto frames the scene"},
    {"pose", PARAM_FLOAT, AUTO(pose), .flags = PARAM_ROWS, .placeholder = "MATRIX",
     .help = "Where the camera is and how it is turned: world_from_camera, row by row"},
    {"target", PARAM_FLOAT, AUTO(target),
     .help = "The point that it looks at; auto is the middle of the scene"},
    {"up", PARAM_FLOAT, FIELD(up), .initial = "0,1,0",
     .help = "The camera's up; it follows world-up unless given"},
    {"fov", PARAM_FLOAT, AUTO(fov), .flags = PARAM_DEGREES | PARAM_POSITIVE, .max = 179, .step = 1,
     .help = "Vertical field of view; auto is 45 with an eye, and 30 when framing"},
    {"intrinsics", PARAM_FLOAT, AUTO(intrinsics), .placeholder = "FX,FY,CX,CY",
     .help =
         "The lens in pixels from the top left corner, in place of fov, shift and pixel-aspect"},
    {"shift", PARAM_FLOAT, FIELD(shift), .min = -1000, .max = 1000, .step = 0.01, .initial = "0,0",
     .help = "Moves the view right and up, in shares of the picture, without turning it"},
    {"pixel-aspect", PARAM_FLOAT, FIELD(pixel_aspect), .min = 0.001, .max = 1000, .step = 0.01,
     .initial = "1", .help = "A pixel's width over its height"},
    {"orbit", PARAM_FLOAT, AUTO(orbit), .flags = PARAM_DEGREES, .step = 1, .placeholder = "AZ,EL",
     .help = "Frame from this direction, in degrees: 0,0 is from +Z, 90,0 from +X, 0,90 from "
             "above; auto is from three quarters"},
    {"camera", PARAM_TEXT, FIELD(camera), .placeholder = "NAME|INDEX",
     .help = "Use a camera of the file"},
    {"projection", PARAM_CHOICE, FIELD(projection), .initial = "perspective",
     .choices = PARAM_CHOICES("perspective", "orthographic"), .help = "The kind of camera"},
    {"ortho-height", PARAM_FLOAT, AUTO(ortho_height), .flags = PARAM_POSITIVE,
     .placeholder = "UNITS", .help = "The height of an orthographic view"},
    {"near", PARAM_FLOAT, AUTO(z_near), .flags = PARAM_POSITIVE, .placeholder = "UNITS",
     .help = "Cut away what is nearer than this"},
    {"far", PARAM_FLOAT, AUTO(z_far), .flags = PARAM_POSITIVE, .placeholder = "UNITS",
     .help = "Cut away what is farther than this"},
    {"framing", PARAM_CHOICE, FIELD(framing), .choices = PARAM_CHOICES("subject", "all"),
     .initial = "subject",
     .help = "What is framed: subject leaves out backdrops and stray pieces, and takes a room's "
             "own camera"},
    {"margin", PARAM_FLOAT, AUTO(margin), .max = 0.49, .step = 0.01, .placeholder = "SHARE",
     .help = "Room on each side of what is framed, as a share of the picture; auto is 0.05, and "
             "more for the ground's shadow"},

    {"light", PARAM_REPEATED, .placeholder = "'TYPE KEY=VALUE ...'", .group = "Light",
     .help = "Add a point, spot, directional, rect, disc or tube light; repeatable"},
    {"env", PARAM_PATH, FIELD(env), .choices = PARAM_CHOICES("studio", "daylight", "sky", "none"),
     .initial = "studio", .placeholder = "FILE.hdr",
     .help = "Light from all around; the studio is only a fill where the scene has lights, "
             "daylight is a sun and clear sky in lux, and the "
             "sky is the showcase's"},
    {"env-intensity", PARAM_FLOAT, AUTO(env_intensity), .max = 1e30, .step = 0.01,
     .help = "Multiplies that light; auto is 1, or the strength of a fill"},
    {"env-rotation", PARAM_FLOAT, FIELD(env_rotation), .flags = PARAM_DEGREES, .min = -360,
     .max = 360, .step = 1, .initial = "0", .help = "Turns it about the vertical"},
    {"sun", PARAM_FLOAT, FIELD(sun), .flags = PARAM_DEGREES, .min = -360, .max = 360, .step = 1,
     .initial = "-30,45", .placeholder = "AZ,EL",
     .help = "Where daylight's sun stands, in degrees as for orbit"},
    {"turbidity", PARAM_FLOAT, FIELD(turbidity), .min = 2, .max = 10, .step = 0.1, .initial = "2.5",
     .help = "Daylight's haze: 2 is very clear"},
    {"ambient", PARAM_COLOR, FIELD(ambient), .max = 1e30, .step = 0.01, .initial = "0,0,0",
     .help = "Every lit surface gains its base colour times this"},
    {"shadows", PARAM_CHOICE, FIELD(shadows), .initial = "auto",
     .choices = PARAM_CHOICES("auto", "off", "lights", "all"),
     .help = "With all, light is traced; lights is direct light alone, and instant; auto is all, "
             "but for one sample or no bounces"},
    {"bounces", PARAM_INTEGER, AUTO(bounces), .max = 32, .step = 1,
     .help = "At most so many bounces; auto keeps the light of a traced picture, and is else 0"},
    {"ground", PARAM_SWITCH, FIELD(ground), .initial = "off",
     .help = "Catch shadows on an unseen floor"},
    {"ground-y", PARAM_FLOAT, AUTO(ground_y), .placeholder = "UNITS",
     .help = "The height of that floor; auto is the lowest that the scene reaches"},

    {"scene", PARAM_TEXT, FIELD(scene), .placeholder = "NAME|INDEX", .group = "Models",
     .help = "Which of a glTF file's scenes to load"},
    {"variant", PARAM_TEXT, FIELD(variant), .placeholder = "NAME|INDEX",
     .help = "A material variant"},
    {"animation", PARAM_TEXT, FIELD(animation), .placeholder = "NAME|INDEX",
     .help = "The animation to play; without it, all that do not conflict"},
    {"time", PARAM_FLOAT, FIELD(time), PARAM_WORD(render_options, time_rest, "rest"), .max = 1e9,
     .step = 0.01, .initial = "rest", .placeholder = "SECONDS",
     .help = "The pose; at rest, no animation is applied"},
    {"hide", PARAM_TEXT, FIELD(hide), .flags = PARAM_LIST, .placeholder = "NAME|lines|points",
     .help = "Leave out a node or object, a light, or what has that mesh or material; repeatable"},
    {"model-lights", PARAM_SWITCH, FIELD(model_lights), .initial = "on",
     .help = "Whether the lights that models bring are on"},
    {"world-up", PARAM_CHOICE, FIELD(world_up), .choices = PARAM_CHOICES("auto", "y", "z"),
     .initial = "auto",
     .help = "The vertical of the environment and the ground; auto is z if every model is STL"},
    {"showcase-lights", PARAM_INTEGER, AUTO(showcase_lights), .max = 1 << 20, .step = 1,
     .help = "How many lights the showcase has"},
    {"strict", PARAM_SWITCH, FIELD(strict), .flags = PARAM_LOCAL, .initial = "off",
     .help = "Treat a file's warnings as errors"},
    {"asset-root", PARAM_PATH, FIELD(asset_root), .flags = PARAM_LOCAL, .placeholder = "DIR",
     .help = "All that may be read; without it, a model reads only its own folder, and images in "
             "../textures"},

    {"turntable", PARAM_INTEGER, FIELD(turntable), .max = 1e6, .step = 1, .group = "Sequences",
     .help = "Circle the scene once in N frames"},
    {"turn", PARAM_CHOICE, FIELD(turn), .choices = PARAM_CHOICES("camera", "model"),
     .initial = "camera",
     .help = "What a turntable turns; with model, the light stays as the camera sees it"},
    {"frames", PARAM_INTEGER, FIELD(frames), PARAM_WORD(render_options, frames_all, "all"),
     .max = 1e6, .step = 1, .help = "Play the animation for N frames, or to its end"},
    {"fps", PARAM_FLOAT, FIELD(fps), .min = 0.001, .max = 1e5, .step = 1, .initial = "30",
     .help = "Frames to a second of animation"},

    {OPTION_ADAPTER, FIELD(adapter), .flags = PARAM_LOCAL, .group = "Device"},
    {"threads", PARAM_INTEGER, AUTO(threads), .flags = PARAM_LOCAL, .min = 1,
     .max = PEN_MAX_THREADS, .step = 1,
     .help = "For all of the process's work; auto is the cores that it may use"},
    {"timeout", PARAM_FLOAT, FIELD(timeout), PARAM_WORD(render_options, timeout_none, "none"),
     .flags = PARAM_POSITIVE | PARAM_LOCAL, .max = 1e9, .initial = "none", .placeholder = "SECONDS",
     .help = "A job that takes longer fails"},
    {"max-memory", PARAM_INTEGER, FIELD(max_memory),
     PARAM_WORD(render_options, max_memory_none, "none"), .flags = PARAM_LOCAL, .min = 1,
     .max = 1e9, .initial = "none", .placeholder = "MB", .help = "A job that needs more fails"},
};

const param_table option_params = PARAM_TABLE("option", rows);

void options_init(render_options *options) {
    memset(options, 0, sizeof *options);
    params_reset(&option_params, options);
}

static param_set bit(const char *name) {
    return params_bit(&option_params, name);
}

param_set options_viewpoints(void) {
    return bit("eye") | bit("pose") | bit("orbit") | bit("camera");
}

param_set options_of_machine(void) {
    return bit("adapter") | bit("threads") | bit("timeout") | bit("max-memory");
}

void options_overlay(render_options *options, const render_options *layer, param_set which) {
    if (which & options_viewpoints())
        options->eye_auto = options->pose_auto = options->orbit_auto = 1, options->camera[0] = 0;
    if (which & (bit("pose") | bit("orbit") | bit("camera")))
        options->target_auto = options->ortho_height_auto = options->z_near_auto =
            options->z_far_auto = 1;
    if (which & bit("camera"))
        options->projection = PEN_PROJECTION_PERSPECTIVE;
    if (which & bit("intrinsics") && !options->ortho_height_auto)
        options->projection = PEN_PROJECTION_ORTHOGRAPHIC, options->ortho_height_auto = 1;
    if (which & (bit("camera") | bit("intrinsics"))) {
        options->fov_auto = 1;
        options->shift[0] = options->shift[1] = 0, options->pixel_aspect = 1;
    }
    if (which & (bit("camera") | bit("fov") | bit("ortho-height")))
        options->intrinsics_auto = 1;
    if (which & bit("projection") && layer->projection == PEN_PROJECTION_PERSPECTIVE)
        options->ortho_height_auto = 1;
    params_copy(&option_params, options, layer, which);
}

static bool same_point(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

bool options_place_eye(const render_options *options, float eye[3]) {
    if (options->eye_auto && options->pose_auto)
        return false;
    for (int axis = 0; eye && axis < 3; axis++)
        eye[axis] = options->pose_auto ? options->eye[axis] : options->pose[4 * axis + 3];
    return true;
}

bool options_apply_pose(const render_options *options, pen_camera_desc *camera, app_error *error) {
    float columns[16];
    for (int i = 0; i < 16; i++)
        columns[i] = options->pose[i % 4 * 4 + i / 4];
    return !pen_camera_set_pose(camera, columns) || app_fail(error, "pose: %s", pen_last_error());
}

static pen_result find_lens(const render_options *options, pen_camera_desc *lens) {
    *lens = (pen_camera_desc){.struct_size = sizeof *lens, .projection = options->projection};
    return pen_camera_set_intrinsics(lens, options->size[0], options->size[1], options->intrinsics);
}

static void set_lens(render_options *options, const pen_camera_desc *camera) {
    options->intrinsics_auto = 1;
    options->projection = camera->projection;
    options->fov = camera->fov_y;
    options->fov_auto = camera->fov_y == 0;
    options->ortho_height = camera->height;
    options->ortho_height_auto = camera->projection != PEN_PROJECTION_ORTHOGRAPHIC;
    memcpy(options->shift, camera->shift, sizeof options->shift);
    options->pixel_aspect = camera->pixel_aspect > 0 ? camera->pixel_aspect : 1;
}

void options_resolve_intrinsics(render_options *options) {
    pen_camera_desc lens;
    if (!options->intrinsics_auto && !find_lens(options, &lens))
        set_lens(options, &lens);
}

static bool check_calibration(const render_options *options, app_error *error) {
    pen_camera_desc camera = PEN_CAMERA_DESC_INIT;
    if (!options->pose_auto && !options->target_auto)
        return app_fail(error, "pose and target each say where the camera looks: give only one");
    if (!options->pose_auto && !options_apply_pose(options, &camera, error))
        return false;
    if (options->intrinsics_auto)
        return true;
    if (!options->fov_auto || !options->ortho_height_auto || options->shift[0] != 0 ||
        options->shift[1] != 0 || options->pixel_aspect != 1)
        return app_fail(error, "intrinsics stands in place of fov, ortho-height, shift and "
                               "pixel-aspect: give it or them");
    return !find_lens(options, &camera) || app_fail(error, "intrinsics: %s", pen_last_error());
}

bool options_check(const render_options *options, app_error *error) {
    if (!options->eye_auto + !options->pose_auto + !options->orbit_auto + (*options->camera != 0) >
        1)
        return app_fail(error,
                        "eye, pose, orbit and camera each choose the viewpoint: give only one");
    if (!options->eye_auto && !options->target_auto && same_point(options->eye, options->target))
        return app_fail(error, "the eye and the target are the same point");
    if (same_point(options->up, (const float[]){0, 0, 0}))
        return app_fail(error, "up: 0,0,0 points nowhere");
    if (!options->lux_range_auto && options->lux_range[1] <= options->lux_range[0])
        return app_fail(error, "lux-range: the second number must be the greater");
    if (fabsf(options->sun[1]) > (float)M_PI_2)
        return app_fail(error, "sun: the elevation runs from -90 to 90 degrees");
    if (!options->z_near_auto && !options->z_far_auto && options->z_far <= options->z_near)
        return app_fail(error, "far must be greater than near");
    return check_calibration(options, error);
}

void options_set_camera(render_options *options, const pen_camera_desc *camera) {
    bool has_up = camera->up[0] != 0 || camera->up[1] != 0 || camera->up[2] != 0;
    memcpy(options->eye, camera->eye, sizeof options->eye);
    memcpy(options->target, camera->target, sizeof options->target);
    memcpy(options->up, has_up ? camera->up : (const float[]){0, 1, 0}, sizeof options->up);
    options->eye_auto = options->target_auto = 0;
    options->pose_auto = options->orbit_auto = 1;
    options->camera[0] = 0;
    set_lens(options, camera);
    options->z_near = camera->z_near;
    options->z_near_auto = camera->z_near == 0;
    options->z_far = camera->z_far;
    options->z_far_auto = camera->z_far == 0;
}

margins options_margins(const render_options *options) {
    if (!options->margin_auto)
        return (margins){options->margin, 0};
    return options->ground ? (margins){0.12f, options->target_auto ? 0.05f : 0}
                           : (margins){0.05f, 0};
}

uint32_t options_generated_lights(const render_options *options, uint32_t usual) {
    return options->showcase_lights_auto ? usual : options->showcase_lights;
}

void options_apply_threads(const render_options *options) {
    if (!options->threads_auto && options->threads != pen_get_thread_count())
        pen_set_thread_count(options->threads);
}

/* Whoever asks for one sample, or no bounce, and leaves the shadows alone wants the instant
 * picture. */
static bool is_traced(const render_options *options) {
    if (options->shadows == OPTION_SHADOWS_ALL)
        return true;
    if (!options->bounces_auto)
        return options->bounces > 0;
    return options->shadows == OPTION_SHADOWS_AUTO &&
           (options->samples_auto || options->samples > 1);
}

static uint32_t shadows_of(const render_options *options) {
    if (options->shadows == OPTION_SHADOWS_OFF)
        return PEN_SHADOWS_OFF;
    return options->shadows != OPTION_SHADOWS_LIGHTS && is_traced(options) ? PEN_SHADOWS_ALL
                                                                           : PEN_SHADOWS_LIGHTS;
}

pen_render_desc options_render_desc(const render_options *options) {
    static const pen_render_desc usual = PEN_RENDER_DESC_INIT;
    pen_render_desc desc = {
        .struct_size = sizeof desc,
        .width = options->size[0],
        .height = options->size[1],
        .samples = options->samples_auto ? 0 : options->samples,
        .shadows = shadows_of(options),
        .bounces = !options->bounces_auto ? options->bounces
                   : is_traced(options)   ? usual.bounces
                                          : 0,
        .seed = options->seed,
        .exposure_ev =
            (options->exposure_auto ? 0 : options->exposure) + options->exposure_compensation,
        .white_balance = options->white_balance_off ? 0 : options->white_balance,
        .tonemap = options->tonemap,
        .transfer = options->transfer,
        .view = options->view,
        .ground_y = options->ground_y_auto ? 0 : options->ground_y,
        .background = options->background_word,
    };
    memcpy(desc.background_color, options->background, sizeof desc.background_color);
    if (!options->lux_range_auto)
        memcpy(desc.lux_range, options->lux_range, sizeof desc.lux_range);
    /* Whoever asks for one sample or no tone map expects exact values. */
    bool dither = options->dither && desc.samples != 1 && desc.tonemap != PEN_TONEMAP_NONE;
    desc.flags = (options->exposure_auto ? PEN_RENDER_AUTO_EXPOSURE : 0) |
                 (options->ground ? PEN_RENDER_GROUND : 0) |
                 (options->ground_y_auto ? 0 : PEN_RENDER_FIXED_GROUND) |
                 (options->denoise ? 0 : PEN_RENDER_NO_DENOISE) | (dither ? PEN_RENDER_DITHER : 0);
    return desc;
}

uint32_t options_encoding(const pen_render_desc *desc, const pen_image_desc *image) {
    static const uint32_t encodings[] = {[PEN_TRANSFER_SRGB] = PEN_ENCODING_SRGB,
                                         [PEN_TRANSFER_GAMMA_22] = PEN_ENCODING_GAMMA_22,
                                         [PEN_TRANSFER_LINEAR] = PEN_ENCODING_LINEAR};
    bool is_picture = image->content == PEN_CONTENT_PICTURE && desc->view < PEN_VIEW_ALBEDO;
    return is_picture && image->format == PEN_FORMAT_RGBA8 ? encodings[desc->transfer]
                                                           : PEN_ENCODING_UNSTATED;
}
