/* What the viewer's exports share. */
#ifndef WEB_VIEWER_SUBJECT_H
#define WEB_VIEWER_SUBJECT_H

#include "gizmos.h"

/* NULL until something is open. */
editor *viewer_editor(void);
/* Of the picture on the canvas, in the page's units. Its camera is NULL while there is none. */
gizmo_view viewer_view(void);
float viewer_exposure(void);

#endif
