/* The Timing tab. */
#ifndef VIEWER_STATISTICS_H
#define VIEWER_STATISTICS_H

#include "picture.h"

/* The time of each pass of the last frame, and what it ran on. */
void show_statistics(const picture *pic);

#endif
