/* The options of a picture: the one vocabulary of flags, scene files, batch jobs and panels. */
#ifndef APP_OPTIONS_H
#define APP_OPTIONS_H

#include "params.h"

#include <penumbra.h>

enum { OPTION_NAME_MAX = 256, OPTION_PATH_MAX = PARAM_TEXT_MAX };

/* Starts the row of --adapter, in the table of each command that draws. */
#define OPTION_ADAPTER                                                                             \
    .name = "adapter", .type = PARAM_TEXT, .choices = PARAM_CHOICES("auto", "cpu", "software"),    \
    .initial = "auto", .placeholder = "NAME|INDEX",                                                \
    .help = "What draws; auto takes a GPU if there is one"

/* A plain value. Where a field named *_auto is 1, the field before it is unused. */
typedef struct render_options {
    uint32_t size[2];
    uint32_t samples, samples_auto;
    uint32_t view;            /* PEN_VIEW_* */
    float background[3];      /* unless background_word is set */
    uint32_t background_word; /* PEN_BACKGROUND_* */
    char background_image[OPTION_PATH_MAX];
    float exposure;              /* stops */
    uint32_t exposure_auto;      /* 0, or OPTION_EXPOSURE_* */
    float exposure_compensation; /* stops added to either kind of exposure */
    uint32_t tonemap;            /* PEN_TONEMAP_* */
    uint32_t transfer;           /* PEN_TRANSFER_* */
    uint32_t denoise, dither, seed;
    float white_balance; /* kelvin */
    uint32_t white_balance_off;
    float lux_range[2];
    uint32_t lux_range_auto;

    float eye[3];
    uint32_t eye_auto;
    float pose[16]; /* world from camera, by rows */
    uint32_t pose_auto;
    float target[3];
    uint32_t target_auto;
    float up[3];
    float fov; /* radians */
    uint32_t fov_auto;
    float intrinsics[4]; /* see options_resolve_intrinsics() */
    uint32_t intrinsics_auto;
    float shift[2], pixel_aspect;
    float orbit[2]; /* azimuth and elevation, in radians */
    uint32_t orbit_auto;
    char camera[OPTION_NAME_MAX]; /* a name or an index; "" for none */
    uint32_t projection;          /* PEN_PROJECTION_* */
    float ortho_height;
    uint32_t ortho_height_auto;
    float z_near;
    uint32_t z_near_auto;
    float z_far;
    uint32_t z_far_auto;
    uint32_t framing; /* OPTION_FRAMING_* */
    float margin;
    uint32_t margin_auto;

    char env[OPTION_PATH_MAX]; /* "studio", "daylight", "sky", "none" or a path */
    float env_intensity;
    uint32_t env_intensity_auto;
    float env_rotation; /* radians */
    float sun[2];       /* azimuth and elevation, in radians */
    float turbidity;
    float ambient[3];
    uint32_t shadows; /* OPTION_SHADOWS_* */
    uint32_t bounces, bounces_auto;
    uint32_t ground;
    float ground_y;
    uint32_t ground_y_auto;

    char scene[OPTION_NAME_MAX]; /* these three: a name or an index; "" for the default */
    char variant[OPTION_NAME_MAX];
    char animation[OPTION_NAME_MAX];
    char hide[OPTION_PATH_MAX]; /* a line for each name */
    uint32_t model_lights;
    uint32_t world_up; /* OPTION_UP_* */
    float time;
    uint32_t time_rest; /* 1: no animation is applied */
    uint32_t showcase_lights, showcase_lights_auto;
    uint32_t strict;
    char asset_root[OPTION_PATH_MAX];

    uint32_t turntable; /* frames in one turn; 0 for none */
    uint32_t turn;      /* OPTION_TURN_* */
    uint32_t frames, frames_all;
    float fps;

    char adapter[OPTION_NAME_MAX];
    uint32_t threads, threads_auto;
    float timeout; /* seconds */
    uint32_t timeout_none;
    uint32_t max_memory, max_memory_none; /* MiB */
} render_options;

enum { OPTION_SHADOWS_AUTO, OPTION_SHADOWS_OFF, OPTION_SHADOWS_LIGHTS, OPTION_SHADOWS_ALL };
enum { OPTION_EXPOSURE_AUTO = 1, OPTION_EXPOSURE_METER };
enum { OPTION_FRAMING_SUBJECT, OPTION_FRAMING_ALL };
enum { OPTION_UP_AUTO, OPTION_UP_Y, OPTION_UP_Z };
enum { OPTION_TURN_CAMERA, OPTION_TURN_MODEL };

/* Over render_options. Its one PARAM_REPEATED row is "light": see setup_binding(). */
extern const param_table option_params;

void options_init(render_options *options);

/* The options that each choose where the camera is. */
param_set options_viewpoints(void);

/* The rows that say where and within what limits to draw, and not what. */
param_set options_of_machine(void);

/* Copies the rows in `which`. A layer that chooses a viewpoint (eye, pose, orbit or camera) also
 * clears the viewpoint that was there, so that --orbit wins over a file's eye. */
void options_overlay(render_options *options, const render_options *layer, param_set which);

/* Refuses options that contradict each other. */
bool options_check(const render_options *options, app_error *error);

/* Puts the intrinsics in the terms that hold at any size: fov or ortho-height, shift, pixel-aspect.
 */
void options_resolve_intrinsics(render_options *options);
/* Whether eye or pose says where the camera is, which `eye` then receives, unless it is NULL. */
bool options_place_eye(const render_options *options, float eye[3]);
/* As pen_camera_set_pose(). */
bool options_apply_pose(const render_options *options, pen_camera_desc *camera, app_error *error);

/* Makes the options describe exactly this camera. */
void options_set_camera(render_options *options, const pen_camera_desc *camera);

/* As shares of the picture: the room on each side of what is framed, and how much of that above
 * it goes below it instead. */
typedef struct margins {
    float each, lift;
} margins;

margins options_margins(const render_options *options);

uint32_t options_generated_lights(const render_options *options, uint32_t usual);

/* Sets the process's thread count, if the options give one. */
void options_apply_threads(const render_options *options);

/* The PEN_ENCODING_* of an image that this desc draws. */
uint32_t options_encoding(const pen_render_desc *desc, const pen_image_desc *image);

/* The desc of a still, as far as the options alone tell: see stage_render_desc(). A viewer then
 * sets its own size and adds PEN_RENDER_INTERACTIVE. */
pen_render_desc options_render_desc(const render_options *options);

#endif
