/* The lights lab and the GGX lab behind one interface, which a command, a window or a page drives.
 * Nothing here blocks.
 *
 *   lab *shown = lab_create(lab_find("ggx", &error), &error);
 *   lab_assign(shown, "roughness=0.2", &error);
 *   lab_start(shown, renderer, &error);
 *   for each display frame:
 *       lab_advance(shown, seconds);
 *       if (lab_needs_redraw(shown, size) && lab_prepare(shown, size, &frame, &error))
 *           pen_render_begin(renderer, frame.scene, &frame.camera, &frame.desc, NULL, 0);
 */
#ifndef LAB_H
#define LAB_H

#include "params.h"

#include <penumbra.h>

typedef struct lab_experiment {
    const char *title;
    const char *const *assignments; /* each NAME=VALUE; ends with NULL */
    const char *observation;        /* what to look for */
} lab_experiment;

typedef struct lab_kind {
    const char *name; /* "lights" or "ggx" */
    const char *title, *summary;
    param_table params;
    const lab_experiment *experiments;
    size_t experiment_count;
    /* True: the camera follows drags and the wheel, time runs, and the picture follows the view's
     * size. False: the picture is LAB_WIDTH by LAB_HEIGHT, and changes only with the controls. */
    bool live;
    const struct lab_methods *methods;
} lab_kind;

enum { LAB_KIND_COUNT = 2, LAB_WIDTH = 960, LAB_HEIGHT = 540, LAB_TEXT_MAX = 256 };
extern const lab_kind *const lab_kinds[LAB_KIND_COUNT];

/* NULL, and a message, if there is no lab of that name. */
const lab_kind *lab_find(const char *name, app_error *error);

typedef struct lab lab;

/* Has its defaults and needs no GPU yet. NULL on failure, or if `kind` is NULL. */
lab *lab_create(const lab_kind *kind, app_error *error);
/* Accepts NULL. */
void lab_destroy(lab *shown);
const lab_kind *lab_get_kind(const lab *shown);

/* Builds the scene for a renderer that is ready. Does nothing once it has succeeded. */
bool lab_start(lab *shown, pen_renderer *renderer, app_error *error);

/* ---- Controls ---- */

/* The struct that the kind's table describes. Change it with the param functions at any time. */
void *lab_values(lab *shown);
/* Takes "NAME=VALUE". A failure changes nothing. */
bool lab_assign(lab *shown, const char *assignment, app_error *error);
/* Restores every default, and asks for a picture. */
void lab_reset(lab *shown);
/* Restores the defaults, but for camera and clock, and makes the experiment's assignments. For some
 * experiments the outcome is an error: the lab then stays at those defaults. */
bool lab_run_experiment(lab *shown, size_t index, app_error *error);

/* One line on what the picture shows. Returns `text`. */
const char *lab_readout(const lab *shown, char text[LAB_TEXT_MAX]);
/* A value as it is shown beside its slider: "0.35", "-35°". Returns `text`. */
const char *lab_control_readout(const lab *shown, const param *row, char text[PARAM_TEXT_MAX]);

/* These three do nothing in a lab that is not live. The drag's arguments share one unit, with y
 * downwards. The wheel's is pixels, positive when scrolling down. */
void lab_drag(lab *shown, double dx, double dy, double view_height);
void lab_wheel(lab *shown, double pixels);
void lab_advance(lab *shown, double seconds);

enum { LAB_WHEEL_LINE = 16, LAB_WHEEL_PAGE = 100 }; /* in pixels */

/* ---- Drawing ---- */

typedef struct lab_size {
    uint32_t width, height;
} lab_size;

/* The picture's size in a view of this size, on a display with this pixel ratio. */
lab_size lab_picture_size(const lab *shown, double view_width, double view_height,
                          double pixel_ratio);

/* Whether a value or the size has changed since lab_prepare(), or a picture was asked for. */
bool lab_needs_redraw(const lab *shown, lab_size size);
void lab_request_redraw(lab *shown);

/* The arguments of pen_render(). */
typedef struct lab_frame {
    const pen_scene *scene;
    pen_camera_desc camera;
    pen_render_desc desc;
} lab_frame;

/* Fails if the values contradict each other, as when more lights are on than the list holds. */
bool lab_check(const lab *shown, app_error *error);
/* Brings a started lab's scene up to date. Fails where lab_check() does. */
bool lab_prepare(lab *shown, lab_size size, lab_frame *frame, app_error *error);

#endif
