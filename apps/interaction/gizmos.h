/* Light markers, spot cones and direction arrows, as dots and lines to draw over the picture. */
#ifndef GIZMOS_H
#define GIZMOS_H

#include "app.h"

#include <penumbra.h>

/* With more lights than these, only the selected one has its marker, or its cone or arrow. */
enum { GIZMO_MAX_MARKERS = 128, GIZMO_MAX_OUTLINES = 12 };

/* Points are in the view's units, from its top left. Colours are ready to show. */
typedef struct gizmo_marker {
    pen_light_id light;
    float at[2], color[3];
    bool selected, off;
} gizmo_marker;

typedef struct gizmo_line {
    float from[2], to[2], color[3], opacity;
} gizmo_line;

/* Empty when zeroed. */
typedef struct gizmos {
    APP_LIST(gizmo_marker) markers;
    APP_LIST(gizmo_line) lines;
} gizmos;

typedef struct gizmo_view {
    const pen_scene *scene;
    const pen_camera_desc *camera;
    float width, height;
    const pen_light_id *lights; /* all of the scene's */
    size_t light_count;
    pen_light_id selected; /* may be null */
} gizmo_view;

/* Replaces the content. */
bool gizmos_build(gizmos *shapes, const gizmo_view *view, app_error *error);
void gizmos_free(gizmos *shapes);

/* The light's hue at full brightness, ready to show; grey if it is off. */
void gizmo_color(const pen_light_desc *light, float rgb[3]);

/* The light whose marker is nearest to the point and within `reach` of it; or null. */
pen_light_id gizmos_pick(const gizmos *shapes, float x, float y, float reach);

#endif
