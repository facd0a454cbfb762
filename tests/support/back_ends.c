#include "back_ends.h"

#include "testing.h"

#include "device/cpu/backend.h"

#include <dlfcn.h>
#include <stdio.h>

/* In the scratch folder. Gives NULL, or what a command that failed has printed. */
static const char *run(const char *command) {
    static char output[4096];
    char line[4096];
    snprintf(line, sizeof line, "cd '%s' && %s 2>&1", scratch_file(""), command);
    FILE *pipe = popen(line, "r");
    require(pipe, "cannot run %s", command);
    output[fread(output, 1, sizeof output - 1, pipe)] = 0;
    return pclose(pipe) ? output : NULL;
}

const char *translate_kernel(const char *text) {
    FILE *file = fopen(scratch_file("kernel.wgsl"), "w");
    require(file && fputs(text, file) >= 0 && !fclose(file), "cannot write the kernel");
    return run("'" TEST_BINARY_DIR "/tools/wgsl_to_c' '" TEST_SOURCE_DIR
               "/tools/wgsl_to_c/builtins.wgsl' kernel.c --kernel kernel.wgsl");
}

typedef struct built_kernel {
    const pen_cpu_width *width;
    char *text;
    const pen_cpu_program *program;
} built_kernel;

static const pen_cpu_program *build_kernel(const pen_cpu_width *width, const char *text) {
    static PEN_ARRAY(built_kernel) built;
    for (size_t i = 0; i < built.count; i++)
        if (built.items[i].width == width && !strcmp(built.items[i].text, text))
            return built.items[i].program;

    char library[32], symbol[32], command[2048];
    snprintf(library, sizeof library, "kernel%zu.so", built.count);
    snprintf(symbol, sizeof symbol, "pen_cpu_%s_program", width->name);
    snprintf(command, sizeof command, "sh '%s/tests/compile_%s.sh' %s", TEST_BINARY_DIR,
             width->name, library);
    const char *complaint = translate_kernel(text);
    complaint = complaint ? complaint : run(command);
    require(!complaint, "%s", complaint);
    void *handle = dlopen(scratch_file(library), RTLD_NOW);
    const pen_cpu_program *program = handle ? dlsym(handle, symbol) : NULL;
    require(program, "%s", dlerror());
    assert_ok(PEN_RESERVE(built, built.count + 1));
    built.items[built.count++] = (built_kernel){width, strdup(text), program};
    return program;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
pen_result __real_pen_device_open_begin(pen_device *device, const char *adapter, bool timed);
pen_result __wrap_pen_device_open_begin(pen_device *device, const char *adapter, bool timed);

pen_result __wrap_pen_device_open_begin(pen_device *device, const char *adapter, bool timed) {
    PEN_TRY(
        __real_pen_device_open_begin(device, adapter ? adapter : getenv("TEST_ADAPTER"), timed));
    if (pen_cpu_width_of(device))
        pen_cpu_set_builder(device, build_kernel);
    return PEN_OK;
}
/* NOLINTEND(bugprone-reserved-identifier) */
