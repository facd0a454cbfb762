/* The triangles, lines and points that can be seen in a scene, in world space. */
#ifndef APP_FACETS_H
#define APP_FACETS_H

#include "app.h"

typedef struct box {
    double low[3], high[3];
} box;

#define BOX_EMPTY ((box){{DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}})

void box_add(box *bounds, const double point[3]);
void box_join(box *bounds, const box *other);
/* 0 for an empty one. */
double box_diagonal(const box *bounds);
/* 0 inside it. */
double box_distance(const box *bounds, const double point[3]);

/* A visible instance. */
typedef struct piece {
    pen_instance_id id;
    float glow; /* nits, at most: a texture may dim it */
    bool is_unlit, is_opaque, is_double_sided;
    bool left_out; /* set it, and its facets are passed over */
} piece;

/* A line has its second corner twice, and a point its only one three times. */
typedef struct facet {
    double corners[3][3];
    double normal[3]; /* of its front, as long as its area */
    double area;
    uint32_t piece;
    uint32_t weight; /* how many it stands for */
} facet;

box facet_bounds(const facet *one);

typedef struct facet_source {
    const pen_scene *scene;
    APP_LIST(piece) pieces;
    uint64_t count;  /* of all their facets, those without area too */
    bool has_unseen; /* an instance that is not hidden, but wholly transparent */
} facet_source;

/* Free source->pieces.items, after a failure too. */
bool facets_open(const pen_scene *scene, facet_source *source, app_error *error);
/* Visits them piece by piece, or if there are more than `budget`, a sample of about so many. */
void facets_visit(const facet_source *source, size_t budget,
                  void (*visit)(void *user, const facet *one), void *user);

#endif
