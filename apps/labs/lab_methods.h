/* What each lab supplies to labs.c. */
#ifndef LAB_METHODS_H
#define LAB_METHODS_H

#include "lab.h"

/* `values` is the struct of the kind's table, and `parts` holds the ids of what build() adds. */
struct lab_methods {
    size_t values_size, parts_size;
    const char *const *kept_by_experiments; /* names of parameters; may be NULL */
    bool (*build)(void *parts, pen_scene *scene, pen_renderer *renderer, app_error *error);
    bool (*update)(const void *values, const void *parts, pen_scene *scene, lab_frame *frame,
                   app_error *error);
    void (*readout)(const void *values, char text[LAB_TEXT_MAX]);
    bool (*check)(const void *values, app_error *error); /* may be NULL */

    /* Of a live lab. */
    void (*drag)(void *values, double turns_x, double turns_y);
    void (*wheel)(void *values, double pixels);
    void (*advance)(void *values, double seconds);
};

extern const lab_kind lights_lab, ggx_lab;

#endif
