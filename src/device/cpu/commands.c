#include "device/cpu/commands.h"

#include "base/cancel.h"

enum { JOBS_PER_THREAD = 32, MOST_GROUPS_IN_JOB = 16, COPY_PIECE = 1 << 18 };

/* A job is a piece of a row of groups. */
typedef struct dispatch {
    const pen_cpu_command *command;
    const atomic_bool *cancelled;
    size_t jobs_in_row;
} dispatch;

static void run_groups(void *context, size_t job) {
    const dispatch *all = context;
    const pen_cpu_command *command = all->command;
    if (*all->cancelled || pen_is_cancelled())
        return;
    const size_t piece = job % all->jobs_in_row, across = command->counts[0];
    const unsigned mode = pen_cpu_enter_float_mode();
    command->kernel(command->context, (uint32_t)(piece * across / all->jobs_in_row),
                    (uint32_t)((piece + 1) * across / all->jobs_in_row),
                    (uint32_t)(job / all->jobs_in_row));
    pen_cpu_restore_float_mode(mode);
}

static void run_dispatch(const pen_cpu_command *command, const atomic_bool *cancelled) {
    const size_t groups = (size_t)command->counts[0] * command->counts[1];
    const size_t share = groups / JOBS_PER_THREAD / pen_get_thread_count();
    dispatch all = {command, cancelled,
                    pen_divide_up(command->counts[0], PEN_MIN(share + 1, MOST_GROUPS_IN_JOB))};
    pen_parallel_for(all.jobs_in_row * command->counts[1], run_groups, &all);
}

static void copy_piece(void *context, size_t piece) {
    const pen_cpu_command *command = context;
    const size_t at = piece * COPY_PIECE, bytes = PEN_MIN(command->copy.bytes - at, COPY_PIECE);
    if (command->copy.from)
        memcpy(command->copy.to + at, command->copy.from + at, bytes);
    else
        memset(command->copy.to + at, 0, bytes);
}

bool pen_cpu_run(pen_cpu_command *command, const atomic_bool *cancelled) {
    if (command->action == PEN_CPU_COPY) {
        pen_parallel_for(pen_divide_up(command->copy.bytes, COPY_PIECE), copy_piece, command);
        return true;
    }
    if (command->indirect)
        memcpy(command->counts, command->indirect, sizeof command->counts);
    memcpy(command->current, command->step, sizeof command->step);
    pen_cpu_context *context = command->context;
    for (int i = 0; i < 2; i++) {
        context->features[i] = (uint32_t)(command->features >> 32 * i);
        context->groups[i] = command->counts[i];
    }
    if (command->action == PEN_CPU_DRAW)
        return pen_cpu_rasterise(command, cancelled);
    run_dispatch(command, cancelled);
    return true;
}

#ifdef __SSE2__
unsigned pen_cpu_enter_float_mode(void) {
    enum { NO_TRAPS = 0x1f80, FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    const unsigned mode = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(NO_TRAPS | FLUSH_RESULTS | FLUSH_OPERANDS);
    return mode;
}

void pen_cpu_restore_float_mode(unsigned mode) {
    __builtin_ia32_ldmxcsr(mode);
}
#else
unsigned pen_cpu_enter_float_mode(void) {
    return 0;
}

void pen_cpu_restore_float_mode(unsigned mode) {
    (void)mode;
}
#endif
