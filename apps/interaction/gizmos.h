/* Markers of lights, their outlines, and the handles of what is chosen, as dots and lines to draw
 * over the picture. */
#ifndef GIZMOS_H
#define GIZMOS_H

#include "editor.h"

/* With more lights than these, only the chosen one has its marker, or its outline. */
enum { GIZMO_MAX_MARKERS = 128, GIZMO_MAX_OUTLINES = 12 };

/* What a drag of the marker does. */
typedef enum gizmo_kind {
    GIZMO_LIGHT,  /* moves its light across the picture */
    GIZMO_TARGET, /* aims the chosen light */
    GIZMO_MOVE,   /* moves the chosen object across the picture */
    GIZMO_TURN,   /* turns it */
    GIZMO_X,      /* these three move what is chosen along an axis */
    GIZMO_Y,
    GIZMO_Z
} gizmo_kind;

/* The radius of the ring that turns an object, as a share of the view's height. */
#define GIZMO_RING_RADIUS 0.1f

/* Points are in the view's units, from its top left. Colours are ready to show. */
typedef struct gizmo_marker {
    gizmo_kind kind;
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
    const pen_camera_desc *camera; /* of the picture on show, which may lag the editor's */
    float width, height;
} gizmo_view;

/* Replaces the content. */
bool gizmos_build(gizmos *shapes, const editor *edit, const gizmo_view *view, app_error *error);
void gizmos_free(gizmos *shapes);

/* The light's hue at full brightness, ready to show; grey if it is off. */
void gizmo_color(const pen_light_desc *light, float rgb[3]);

/* The marker that is nearest to the point and within `reach` of it; or NULL. */
const gizmo_marker *gizmos_pick(const gizmos *shapes, float x, float y, float reach);

#endif
