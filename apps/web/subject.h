/* What a page shows and controls. */
#ifndef WEB_SUBJECT_H
#define WEB_SUBJECT_H

#include "exports.h"
#include "lab.h"

typedef struct web_view {
    double width, height, pixel_ratio;
    bool wants_still;
} web_view;

typedef struct web_subject {
    const param_table *params;
    void *values;
    bool (*set)(const char *name, const char *text);
    void (*orbit)(double dx, double dy, double view_height);
    void (*zoom)(double pixels);
    void (*reset)(void);
    /* Writes further members of web_state(), each after a comma. */
    void (*write_state)(FILE *out);
    /* WEB_NOT_YET if the picture on the canvas is right as it is. */
    web_status (*prepare_frame)(double seconds, web_view view, lab_frame *frame);
    void (*frame_finished)(const pen_frame_stats *stats); /* may be NULL */
    /* Whether the frame under way is no longer worth waiting for; may be NULL. */
    bool (*frame_is_stale)(void);
} web_subject;

extern web_subject page_subject;
extern app_error page_error;
/* A pen_log_fn that puts warnings on the page. */
void page_log(void *user, uint32_t level, const char *message);

bool lab_subject_create(const char *name);
bool viewer_subject_create(void);

pen_renderer *display_renderer(void);

/* The text that `write` writes; it lasts until the next call. */
const char *capture_text(void (*write)(FILE *out));
/* Writes an object that has these rows' values as text. */
void write_values(const param_table *table, const void *values, param_set which, FILE *out);
/* Writes `,"name":"text"`. */
void write_text_member(const char *name, const char *text, FILE *out);

#endif
