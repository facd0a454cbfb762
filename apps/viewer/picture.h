/* The renderer's frames: the one under way, and the last finished one as a texture to show. */
#ifndef VIEWER_PICTURE_H
#define VIEWER_PICTURE_H

#include "adaptive_resolution.h"
#include "lux_meter.h"
#include "params.h"
#include "picking.h"
#include "surface.h"

typedef struct picture {
    pen_renderer *renderer;
    surface *screen; /* set it before the first frame */
    pen_adapter_info adapter;
    adaptive_resolution resolution;
    char warning[PARAM_TEXT_MAX]; /* the renderer's latest, for the host to clear */

    bool busy, at_rest, cancelled, picking;
    double began; /* by window_clock() */
    pen_camera_desc next_camera;
    pen_image_desc next_frame; /* has pixels if the surface needs them */
    APP_LIST(uint8_t) next_colors;
    bool next_is_exposed, next_is_interactive;
    bool can_repeat; /* the renderer's last frame was a finished one; clear it after a change */
    pick probe;
    pen_image_desc still; /* has pixels while the frame under way is a screenshot */
    char still_path[PARAM_TEXT_MAX];
    float still_progress;

    void *shown; /* for ui_picture(); NULL before the first frame */
    lux_meter lux;
    float exposure_ev; /* of the last frame that had one */
    pen_camera_desc camera;
    uint32_t size[2];
    double seconds;
    pen_frame_stats stats;
    const char *stage; /* "Refining" or "Finished" for a resting view, and else NULL */
} picture;

/* Makes the renderer. `pic` must stay where it is. Free it even if this fails. */
bool picture_init(picture *pic, const char *adapter, app_error *error);
void picture_free(picture *pic);

/* These three need the picture not to be busy. The first lowers the resolution while things move.
 */
bool picture_begin(picture *pic, const pen_scene *scene, const pen_camera_desc *camera,
                   pen_render_desc desc, app_error *error);
bool picture_begin_screenshot(picture *pic, const pen_scene *scene, const pen_camera_desc *camera,
                              const pen_render_desc *desc, const char *path, app_error *error);
/* Of the picture on show; the outcome is left in `probe`. */
bool picture_begin_pick(picture *pic, const pen_scene *scene, const float point[2],
                        const float size[2], app_error *error);

/* The picture is changing from frame to frame. A frame that began at rest is now out of date and
 * may be slow, so it is given up at its next step. */
void picture_note_motion(picture *pic);

typedef enum picture_news {
    PICTURE_NO_NEWS,
    PICTURE_DRAWN,
    PICTURE_SAVED,
    PICTURE_PICKED,
    PICTURE_CANCELLED,
    PICTURE_FAILED
} picture_news;

picture_news picture_poll(picture *pic, app_error *error);

#endif
