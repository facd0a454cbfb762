/* Commands wait here until their results are needed. Then the caller runs them or, if it must not
 * block, a thread that takes the caller's place beside the pool's. */
#ifndef PEN_DEVICE_CPU_QUEUE_H
#define PEN_DEVICE_CPU_QUEUE_H

#include "device/cpu/commands.h"

#include <pthread.h>
#include <sys/types.h>

/* Empty when zeroed. Nothing may be added while it runs in the background. */
typedef struct pen_cpu_queue {
    PEN_ARRAY(pen_cpu_command) commands;
    atomic_size_t done;
    size_t submitted, needed;  /* those after the needed ones are expendable */
    PEN_ARRAY(void *) retired; /* blocks that are freed once no command is left */
    bool out_of_memory;

    pid_t runs_in; /* the process whose thread is running it, or 0 */
    pthread_t thread;
    atomic_bool cancelled, thread_ended;
} pen_cpu_queue;

/* Runs what is submitted in the background, or at once if no thread can be had. */
void pen_cpu_queue_start(pen_cpu_queue *queue);
bool pen_cpu_queue_is_busy(const pen_cpu_queue *queue);
/* Waits for the background. False in a child that was forked meanwhile, where that work is lost. */
bool pen_cpu_queue_wait(pen_cpu_queue *queue);
/* Runs what is submitted, on this thread. */
void pen_cpu_queue_run(pen_cpu_queue *queue);
/* Stops the background, drops all commands, and frees what is retired. */
void pen_cpu_queue_clear(pen_cpu_queue *queue);

#endif
