/* Fills the back end's table: keeps the resources, and records commands for the queue. */
#include "base/cancel.h"
#include "device/backend.h"
#include "device/cpu/backend.h"
#include "device/cpu/memory.h"
#include "device/cpu/queue.h"

typedef struct pen_cpu {
    const pen_cpu_width *width;
    pen_cpu_builder *builder;
    pen_cpu_queue queue;
    pen_cpu_memory *current,
        *missing;             /* the step; what stands in for a resource that is not there */
    pen_cpu_context *context; /* of the resources as they are now, or NULL */
    bool host_polls;          /* so work should start without it */
} pen_cpu;

static void fail_for_memory(pen_device *device) {
    pen_device_fail(device, PEN_ERROR_OUT_OF_MEMORY, "%s is out of memory", device->info.name);
}

static pen_cpu *when_idle(pen_device *device) {
    pen_cpu *cpu = device->state;
    if (!pen_cpu_queue_wait(&cpu->queue))
        pen_device_fail(device, PEN_ERROR_GPU,
                        "this process was forked while a frame was under way");
    return cpu;
}

/* Runs all that is submitted. False after a failure. */
static bool catch_up(pen_device *device) {
    pen_cpu *cpu = when_idle(device);
    if (!device->failure)
        pen_cpu_queue_run(&cpu->queue);
    if (cpu->queue.out_of_memory)
        fail_for_memory(device);
    if (pen_is_cancelled())
        pen_device_fail(device, PEN_ERROR_CANCELLED, "the picture was cancelled");
    return !device->failure;
}

static void recover(pen_device *device) {
    pen_cpu *cpu = device->state;
    pen_cpu_queue_clear(&cpu->queue);
    cpu->context = NULL;
}

static void close_device(pen_device *device) {
    pen_cpu *cpu = device->state;
    free(cpu->queue.commands.items);
    free(cpu->queue.retired.items);
    free(cpu->current);
    free(cpu->missing);
    free(cpu);
}

/* ---- Resources ---- */

static void adopt(pen_device *device, pen_resource *resource, pen_cpu_memory *memory) {
    when_idle(device)->context = NULL;
    resource->handle = memory;
    if (!memory)
        fail_for_memory(device);
}

static void make_buffer(pen_device *device, pen_resource *resource, pen_buffer_use use) {
    (void)use;
    adopt(device, resource, pen_cpu_new_buffer(resource->bytes));
}

static void make_texture(pen_device *device, pen_resource *resource) {
    adopt(device, resource, pen_cpu_new_texture(&resource->shape));
}

/* Frees the block, once no command can use it. */
static void retire(pen_device *device, void *block) {
    pen_cpu_queue *queue = &when_idle(device)->queue;
    if (queue->commands.count && !PEN_PUSH(queue->retired, block))
        return;
    if (queue->commands.count)
        fail_for_memory(device); /* and so no command will run */
    free(block);
}

static void release(pen_device *device, pen_resource *resource) {
    retire(device, resource->handle);
    ((pen_cpu *)device->state)->context = NULL;
}

/* NULL, and a failure, unless those bytes are all in the buffer. */
static char *bytes_of(pen_device *device, const pen_resource *buffer, uint64_t offset,
                      uint64_t bytes) {
    if (offset <= buffer->bytes && bytes <= buffer->bytes - offset)
        return (char *)pen_cpu_contents(buffer->handle) + offset;
    pen_device_fail(device, PEN_ERROR_GPU, "a range runs past the end of \"%s\"", buffer->name);
    return NULL;
}

static void write_buffer(pen_device *device, const pen_resource *buffer, uint64_t offset,
                         const void *data, size_t bytes) {
    pen_cpu_command copy = {.action = PEN_CPU_COPY,
                            .copy = {bytes_of(device, buffer, offset, bytes), data, bytes}};
    if (catch_up(device))
        pen_cpu_run(&copy, NULL);
}

static void write_texture(pen_device *device, const pen_resource *texture, uint32_t level,
                          pen_texel_place origin, uint32_t width, uint32_t height,
                          const void *texels) {
    if (catch_up(device) &&
        !pen_cpu_write_texels(texture->handle, level, origin, width, height, texels))
        pen_device_fail(device, PEN_ERROR_GPU, "a write runs past the edge of \"%s\"",
                        texture->name);
}

const void *pen_cpu_texels(pen_device *device, const char *name) {
    const pen_resource *texture = pen_device_require(device, name);
    return texture && catch_up(device) ? pen_cpu_contents(texture->handle) : NULL;
}

/* ---- Commands ---- */

static void record(pen_device *device, pen_cpu_command command) {
    pen_cpu *cpu = when_idle(device);
    command.pass = device->pass_name;
    if (!device->failure && PEN_PUSH(cpu->queue.commands, command))
        fail_for_memory(device);
    if (!device->records_expendable)
        cpu->queue.needed = cpu->queue.commands.count;
}

/* Every feature's code is there, so a kernel names resources that need not exist. */
static pen_cpu_context *context_for(pen_device *device, const pen_cpu_program *program) {
    pen_cpu *cpu = when_idle(device);
    const bool is_ours = program == cpu->width->program;
    if (is_ours && cpu->context)
        return cpu->context;
    pen_cpu_context *context = calloc(1, sizeof *context);
    if (!context || PEN_PUSH(cpu->queue.retired, context)) {
        free(context);
        fail_for_memory(device);
        return NULL;
    }
    for (size_t slot = 0; slot < PEN_CPU_SLOTS; slot++) {
        const char *name = program->resources[slot];
        const pen_resource *resource = name ? pen_device_find(device, name) : NULL;
        const pen_cpu_memory *memory = resource                           ? resource->handle
                                       : name && !strcmp(name, "current") ? cpu->current
                                                                          : cpu->missing;
        context->resources[slot] = memory->view;
    }
    if (is_ours)
        cpu->context = context;
    return context;
}

static pen_cpu_command shader_command(pen_device *device, const pen_cpu_program *program,
                                      pen_cpu_action action, pen_features features,
                                      const void *step) {
    const pen_cpu *cpu = device->state;
    pen_cpu_command command = {.action = action,
                               .context = context_for(device, program),
                               .lanes = program->lanes,
                               .features = features,
                               .current = pen_cpu_contents(cpu->current)};
    if (step)
        memcpy(command.step, step, sizeof command.step);
    return command;
}

/* `shader` may end with ":entry". NULL, and a failure, if there is no such. */
static const pen_cpu_entry *find_entry(pen_device *device, const char *shader, const char *name,
                                       pen_features features) {
    const pen_cpu *cpu = device->state;
    const size_t length = strcspn(shader, ":");
    name = shader[length] ? shader + length + 1 : name;
    for (const pen_cpu_entry *entry = cpu->width->program->entries; entry->file; entry++)
        if (!strncmp(entry->file, shader, length) && !entry->file[length] &&
            !strcmp(entry->name, name) && !(features & entry->lacks))
            return entry;
    pen_device_fail(device, PEN_ERROR_GPU, "the CPU back end has no shader %.80s", shader);
    return NULL;
}

static void dispatch(pen_device *device, const pen_dispatch *given) {
    const pen_cpu *cpu = device->state;
    const pen_cpu_program *built = cpu->builder && strchr(given->kernel, '\n')
                                       ? cpu->builder(cpu->width, given->kernel)
                                       : NULL;
    const pen_cpu_entry *entry =
        built ? built->entries : find_entry(device, given->kernel, "main", given->features);
    if (!entry)
        return;
    pen_cpu_command command = shader_command(device, built ? built : cpu->width->program,
                                             PEN_CPU_DISPATCH, given->features, given->step);
    command.kernel = entry->kernel;
    command.counts[0] = given->groups_x;
    command.counts[1] = given->groups_y;
    command.indirect = given->counts ? pen_cpu_contents(given->counts->handle) : NULL;
    record(device, command);
}

static void clear(pen_device *device, const pen_resource *buffer, uint64_t offset, uint64_t bytes) {
    record(device,
           (pen_cpu_command){.action = PEN_CPU_COPY,
                             .copy = {bytes_of(device, buffer, offset, bytes), NULL, bytes}});
}

static void draw(pen_device *device, const pen_resource *color, const pen_resource *depth,
                 const pen_draw *draws, size_t count, const void *step) {
    const pen_cpu *cpu = device->state;
    clear(device, color, 0, color->bytes);
    clear(device, depth, 0, depth->bytes);
    for (const pen_draw *one = draws; one < draws + count; one++) {
        pen_cpu_command command =
            shader_command(device, cpu->width->program, PEN_CPU_DRAW, one->features, step);
        command.draw.vertex = find_entry(device, one->shader, "vertex", one->features);
        command.draw.fragment = find_entry(device, one->shader, "fragment", one->features);
        command.draw.color = &((const pen_cpu_memory *)color->handle)->view;
        command.draw.depth = &((const pen_cpu_memory *)depth->handle)->view;
        command.draw.state = *one;
        command.counts[0] = one->vertex_count;
        const pen_resource *counts =
            one->indirect ? pen_device_require(device, one->indirect) : NULL;
        if (counts)
            command.indirect = (const uint32_t *)bytes_of(
                device, counts, one->indirect_index * sizeof command.counts, sizeof command.counts);
        record(device, command);
        device->draw_calls++;
    }
}

static void submit(pen_device *device) {
    pen_cpu *cpu = when_idle(device);
    if (device->failure)
        recover(device);
    cpu->queue.submitted = cpu->queue.commands.count;
}

/* ---- Reading back ---- */

static void read_reserve(pen_device *device, uint64_t bytes) {
    pen_device_buffer_for(device, "readback", bytes, PEN_BUFFER_READBACK);
}

static void read_copy(pen_device *device, const pen_resource *buffer, uint64_t at, uint64_t bytes) {
    const pen_resource *to = pen_device_require(device, "readback");
    if (to)
        record(device, (pen_cpu_command){.action = PEN_CPU_COPY,
                                         .copy = {bytes_of(device, to, at, bytes),
                                                  bytes_of(device, buffer, 0, bytes), bytes}});
}

static void read_begin(pen_device *device) {
    pen_cpu *cpu = device->state;
    submit(device);
    if (cpu->host_polls)
        pen_cpu_queue_start(&cpu->queue);
}

static const unsigned char *read_poll(pen_device *device, bool block) {
    pen_cpu *cpu = device->state;
    cpu->host_polls = !block;
    if (!block)
        pen_cpu_queue_start(&cpu->queue);
    if ((!block && pen_cpu_queue_is_busy(&cpu->queue)) || !catch_up(device))
        return NULL;
    return pen_cpu_contents(pen_device_find(device, "readback")->handle);
}

static void read_end(pen_device *device, pen_frame_stats *stats) {
    const pen_cpu_queue *queue = &when_idle(device)->queue;
    for (size_t i = 0; stats && device->timed && i < queue->done; i++)
        if (queue->commands.items[i].pass)
            pen_stats_add_pass_time(stats, queue->commands.items[i].pass,
                                    queue->commands.items[i].ms);
    if (queue->done == queue->commands.count)
        recover(device);
}

static bool can_abandon(const pen_device *device) {
    const pen_cpu *cpu = device->state;
    return cpu->queue.done >= cpu->queue.needed;
}

static const pen_backend backend = {
    .recover = recover,
    .close = close_device,
    .make_buffer = make_buffer,
    .make_texture = make_texture,
    .release = release,
    .write = write_buffer,
    .write_texture = write_texture,
    .dispatch = dispatch,
    .draw = draw,
    .clear = clear,
    .submit = submit,
    .read_reserve = read_reserve,
    .read_copy = read_copy,
    .read_begin = read_begin,
    .read_poll = read_poll,
    .read_end = read_end,
    .can_abandon = can_abandon,
    .abandon = recover,
};

pen_result pen_cpu_open(pen_device *device, const pen_cpu_width *width) {
    pen_cpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return pen_out_of_memory();
    device->backend = &backend;
    device->state = cpu;
    cpu->width = width;
    cpu->current = pen_cpu_new_buffer(PEN_DEVICE_STEP_SIZE);
    cpu->missing = pen_cpu_new_buffer(0);
    if (!cpu->current || !cpu->missing)
        return pen_out_of_memory();
    device->info = pen_cpu_describe(width);
    device->limits = (pen_device_limits){.buffer_bytes = (uint64_t)1 << 32,
                                         .binding_bytes = (uint64_t)1 << 32,
                                         .storage_buffers = PEN_CPU_SLOTS,
                                         .texture_size = 16384,
                                         .texture_layers = 2048,
                                         .lanes = width->program->lanes};
    device->ready = true;
    return PEN_OK;
}

const pen_cpu_width *pen_cpu_width_of(const pen_device *device) {
    return device->backend == &backend ? ((const pen_cpu *)device->state)->width : NULL;
}

void pen_cpu_set_builder(pen_device *device, pen_cpu_builder *builder) {
    ((pen_cpu *)device->state)->builder = builder;
}
