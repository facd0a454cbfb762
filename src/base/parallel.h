/* Spreads independent jobs over the processor's cores. */
#ifndef PEN_BASE_PARALLEL_H
#define PEN_BASE_PARALLEL_H

#include <stddef.h>

/* Calls job(context, i) for each i below count, and returns when all are done. Threads live only
 * for the call; the caller's does the work if none can start. pen_last_error() is per thread, so a
 * job that can fail keeps its own result. */
void pen_parallel_for(size_t count, void (*job)(void *context, size_t index), void *context);

/* Milliseconds on a monotonic clock. */
double pen_now_ms(void);

#endif
