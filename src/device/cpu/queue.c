#include "device/cpu/queue.h"

#include "base/cancel.h"

#include <unistd.h>

void pen_cpu_queue_run(pen_cpu_queue *queue) {
    for (; queue->done < queue->submitted && !queue->cancelled && !pen_is_cancelled();
         queue->done++) {
        pen_cpu_command *command = &queue->commands.items[queue->done];
        const double started = pen_now_ms();
        queue->out_of_memory |= !pen_cpu_run(command, &queue->cancelled);
        command->ms = pen_now_ms() - started;
    }
}

static void *run_in_background(void *context) {
    pen_cpu_queue *queue = context;
    pen_cpu_queue_run(queue);
    queue->thread_ended = true;
    return NULL;
}

void pen_cpu_queue_start(pen_cpu_queue *queue) {
    if (queue->runs_in || queue->done == queue->submitted)
        return;
    queue->thread_ended = false;
    if (pen_thread_start(&queue->thread, run_in_background, queue))
        queue->runs_in = getpid();
    else
        pen_cpu_queue_run(queue);
}

bool pen_cpu_queue_is_busy(const pen_cpu_queue *queue) {
    return queue->runs_in && !queue->thread_ended && queue->runs_in == getpid();
}

bool pen_cpu_queue_wait(pen_cpu_queue *queue) {
    const bool is_lost = queue->runs_in && queue->runs_in != getpid();
    if (queue->runs_in && !is_lost)
        pthread_join(queue->thread, NULL);
    queue->runs_in = 0;
    return !is_lost;
}

void pen_cpu_queue_clear(pen_cpu_queue *queue) {
    queue->cancelled = true;
    pen_cpu_queue_wait(queue);
    queue->cancelled = queue->out_of_memory = false;
    queue->commands.count = queue->submitted = queue->needed = 0;
    queue->done = 0;
    while (queue->retired.count)
        free(queue->retired.items[--queue->retired.count]);
}
