/* What a picture of a scene is of: all that can be seen, less backdrops and stray pieces. */
#ifndef APP_SUBJECT_H
#define APP_SUBJECT_H

#include "facets.h"

typedef struct subject {
    const pen_scene *scene;
    pen_scene *outline; /* points that span it, if it is not simply the scene */
    /* `bounds`, the outline and fitted cameras are measured from here. It is 0 but for what lies
     * so far out that floats could not place a camera. */
    double origin[3];
    pen_scene_info bounds;
    bool has_strays;
    double dome_radius; /* of the room that a backdrop around it leaves; 0 without one */
    bool dome_is_dark;  /* it gives no light in place of what it shuts out */
    double glow;        /* its surfaces' mean emission, in nits */
    /* A sample of the whole scene. */
    APP_LIST(facet) facets;
    APP_LIST(piece) pieces;
} subject;

bool subject_find(const pen_scene *scene, subject *found, app_error *error);
/* All that is not hidden. There is nothing to free. */
subject subject_of_all(const pen_scene *scene);
/* Leaves it zeroed. */
void subject_free(subject *found);

pen_scene_info subject_world_bounds(const subject *found);

/* As pen_scene_frame_camera(), with this share of the picture left free on each side. */
bool subject_fit(const subject *found, float aspect, float margin, pen_camera_desc *camera,
                 app_error *error);

/* ---- subject_room.c ---- */

/* Whether the scene's surfaces stand around this point in the world, as a room's do. */
bool subject_encloses(const subject *found, const float point[3]);
/* If it is a room, or a cupboard, that is open on a side or above, sets the orbit that looks in
 * there. */
bool subject_face_opening(const subject *found, const float up[3], float orbit[2]);

#endif
