/* The frames of a turntable or an animation. A still is a sequence of one. */
#ifndef APP_SEQUENCE_H
#define APP_SEQUENCE_H

#include "stage.h"

enum { SEQUENCE_MOST_IMAGES = 8 };

typedef struct sequence {
    stage *shown;
    render_options options; /* those of the frame that was posed last */
    uint32_t count;
    float start;      /* the first frame's time */
    bool holds_frame; /* `camera` sees every frame whole, and serves for all */
    pen_camera_desc camera;
    float pivot[3];
    double origin[3]; /* from which those two are measured */
    pen_render_desc desc;
    bool is_probed;        /* it is known whether light reaches the camera */
    pen_frame_stats stats; /* of the frame that was drawn last */
    const char *name;      /* if the caller sets it, warnings start with it */
} sequence;

/* Whether the options ask for numbered frames. */
bool sequence_is_wanted(const render_options *options);

/* How many there are, unless it is all of an animation's. */
uint32_t sequence_given_count(const render_options *options);

bool sequence_plan(sequence *frames, stage *shown, const render_options *options, app_error *error);
/* Poses the stage for a frame. */
bool sequence_pose(sequence *frames, uint32_t frame, pen_camera_desc *camera, app_error *error);
/* Poses and draws a frame, as the command does. `camera` receives the one that was used, and
 * each image its encoding. */
bool sequence_render(sequence *frames, pen_renderer *renderer, uint32_t frame,
                     pen_image_desc *images, size_t image_count, pen_camera_desc *camera,
                     app_error *error);
/* Draws only the ids of this PEN_CONTENT_*, in the present pose. Free the pixels, whatever happens.
 */
bool sequence_draw_ids(const sequence *frames, pen_renderer *renderer,
                       const pen_camera_desc *camera, uint32_t content, pen_image_desc *ids,
                       app_error *error);

#endif
