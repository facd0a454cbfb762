/* What each view shows and each image holds: the one table of both. */
#ifndef PEN_RENDER_VIEWS_H
#define PEN_RENDER_VIEWS_H

#include <penumbra.h>
#include <stdbool.h>

typedef struct pen_view_traits {
    /* It is drawn by lighting samples. Otherwise it is data (an AOV) from the first hits at pixel
     * centres, and traces no light. */
    bool is_lit;
    const char *kernel; /* that writes its pixels */
} pen_view_traits;

typedef struct pen_content_traits {
    uint32_t view;    /* PEN_VIEW_*, or PEN_REQUESTED_VIEW */
    uint32_t formats; /* a bit for each PEN_FORMAT_* that can hold it */
} pen_content_traits;

enum { PEN_REQUESTED_VIEW = 0xff };

/* Each gives NULL for an unknown number. */
const pen_view_traits *pen_view_traits_of(uint32_t view);
const pen_content_traits *pen_content_traits_of(uint32_t content);

/* The view that an image of this content holds. */
uint32_t pen_content_view(uint32_t content, uint32_t requested_view);

static inline uint32_t pen_format_bytes(uint32_t format) {
    return format == PEN_FORMAT_RGBA32F ? 16 : 4;
}

#endif
