/* Controls that are made from parameter tables. */
#ifndef VIEWER_CONTROLS_H
#define VIEWER_CONTROLS_H

#include "params.h"

typedef struct control_set {
    const param_table *table;
    void *values;
    const char **hint; /* receives the help of the row under the pointer */
    float length;      /* a typical one in the scene, which paces drags of rows with no step */
    /* Asks the user for the file of a row that takes one; may be NULL. */
    void (*browse)(void *user, const param_table *table, const param *row);
    void *user;
} control_set;

/* Each returns the rows that the user has just changed. */
param_set controls_rows(const control_set *set, param_set which);
/* `names` ends with NULL. */
param_set controls_named(const control_set *set, const char *const *names);
/* The rows in `which`, under their groups' headings. */
param_set controls_grouped(const control_set *set, param_set which);

/* A caption and a value that cannot be changed. */
void controls_figure(const char *caption, const char *format, ...) APP_PRINTF(2);

#endif
