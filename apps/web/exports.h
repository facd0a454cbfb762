/* What the page's scripts call. A page has one renderer and one subject: a lab, or a viewer.
 * After a call that gives false or WEB_FAILED, web_error() tells why. */
#ifndef WEB_EXPORTS_H
#define WEB_EXPORTS_H

#include <emscripten/em_macros.h>
#include <penumbra_webgpu.h>
#include <stdbool.h>

#define WEB_API EMSCRIPTEN_KEEPALIVE

typedef enum web_status { WEB_FAILED = -1, WEB_NOT_YET = 0, WEB_DONE = 1 } web_status;

WEB_API const char *web_error(void);

/* ---- The device and the canvas (display.c) ---- */

/* Call until it is done. */
WEB_API web_status web_connect(void);
WEB_API WGPUDevice web_device(void);
WEB_API const char *web_adapter_name(void);
/* Moves the clock on, and begins a frame if the picture is owed one: else WEB_NOT_YET. With
 * `still`, one is always owed: a finished picture of the view's full size. */
WEB_API web_status web_begin_frame(double seconds, double view_width, double view_height,
                                   double pixel_ratio, bool still);
/* Call until it is done: the picture is then on the canvas. */
WEB_API web_status web_finish_frame(void);
/* The illuminance at these shares of the picture's width and height, as text; "" in other views. */
WEB_API const char *web_lux(double u, double v);

/* ---- Any subject (subject.c). JSON lasts until the next call that gives some. ---- */

/* "lights", "ggx" or "viewer". */
WEB_API bool web_create(const char *name);
/* The parameter table, as params_write_schema() writes it. */
WEB_API const char *web_schema(void);
/* An object whose `values` has each parameter as text, with more members of the subject's own. */
WEB_API const char *web_state(void);
WEB_API bool web_set(const char *name, const char *text);
WEB_API void web_orbit(double dx, double dy, double view_height);
WEB_API void web_zoom(double pixels);
WEB_API void web_reset(void);

/* ---- A lab (lab_subject.c) ---- */

WEB_API bool web_lab_run(void);
WEB_API void web_lab_redraw(void);
/* An array of objects with title and observation. */
WEB_API const char *web_lab_experiments(void);
WEB_API bool web_lab_experiment(unsigned index);

/* ---- A viewer (viewer_subject.c) ---- */

/* As pen_file_extension(), but "" past the last. */
WEB_API const char *web_file_extension(unsigned uses, unsigned index);
/* An empty path opens the showcase, and an empty scene the file's default. A failure keeps what is
 * shown. Warnings go to Module.warn(). */
WEB_API bool web_viewer_open(const char *path, const char *scene);
/* An object that tells what is open. */
WEB_API const char *web_viewer_contents(void);
WEB_API void web_viewer_pan(double dx, double dy, double view_height);
WEB_API void web_viewer_toggle_playing(void);
/* Edits to lights can be undone. A step lasts until this is called, so that a drag is one. */
WEB_API void web_end_step(void);
WEB_API bool web_viewer_undo(void);
WEB_API bool web_viewer_redo(void);
WEB_API bool web_viewer_save(const char *path);

/* ---- A viewer's lights (viewer_lights.c) ---- */

WEB_API const char *web_light_schema(void);
/* An object with the lights' names, which is chosen, and that one's values and units. */
WEB_API const char *web_lights(void);
/* By its place among those names; -1 for none. */
WEB_API void web_light_choose(int index);
WEB_API bool web_light_add(unsigned type);
WEB_API bool web_light_duplicate(void);
WEB_API bool web_light_remove(void);
WEB_API bool web_light_set(const char *name, const char *text);
WEB_API bool web_light_set_unit(int unit);
/* The dots and lines to draw over the picture. */
WEB_API const char *web_markers(void);
/* Whether one of those dots is within reach; the drags that follow then move it. */
WEB_API bool web_marker_grab(double x, double y, double reach);
WEB_API bool web_marker_drag(double dx, double dy, double view_height, bool with_target);

#endif
