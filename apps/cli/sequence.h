/* The frames of a turntable or an animation. A still is a sequence of one. */
#ifndef CLI_SEQUENCE_H
#define CLI_SEQUENCE_H

#include "stage.h"

typedef struct sequence {
    stage *shown;
    render_options options; /* those of the frame that was posed last */
    uint32_t count;
    float start;      /* the first frame's time */
    bool holds_frame; /* `camera` sees every frame whole, and serves for all */
    pen_camera_desc camera;
    float pivot[3];
    pen_render_desc desc;
} sequence;

/* Whether the options ask for numbered frames. */
bool sequence_is_wanted(const render_options *options);

/* How many there are, unless it is all of an animation's. */
uint32_t sequence_given_count(const render_options *options);

bool sequence_plan(sequence *frames, stage *shown, const render_options *options, app_error *error);
/* Poses the stage for a frame. */
bool sequence_pose(sequence *frames, uint32_t frame, pen_camera_desc *camera, app_error *error);
/* Whether it is a still, seen from a direction that the user did not choose. */
bool sequence_can_turn_round(const sequence *frames);
/* Frames such a still from the opposite direction. */
bool sequence_turn_round(sequence *frames, pen_camera_desc *camera, app_error *error);
/* Replaces an automatic exposure in `desc` by one that suits all frames. */
bool sequence_meter(sequence *frames, pen_renderer *renderer, app_error *error);

#endif
