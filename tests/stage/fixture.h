/* cmocka's group setup for tests that draw stages: the scratch folder, and one renderer for all. */
#ifndef STAGE_FIXTURE_H
#define STAGE_FIXTURE_H

#include "driver.h"

static pen_renderer *renderer;

static inline int open_fixture(void **state) {
    return enter_scratch(state) || pen_renderer_create(NULL, &renderer);
}

static inline int close_fixture(void **state) {
    (void)state;
    pen_renderer_destroy(renderer);
    return 0;
}

#endif
