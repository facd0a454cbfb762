#include "commands.h"
#include "options.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int exec_viewer(const char *command_name, int argc, char **argv) {
    static const char viewer[] = "penumbra-viewer";
    char path[PATH_MAX + sizeof viewer];
    app_error error;
    char **arguments = calloc((size_t)argc + 3, sizeof *arguments);
    if (arguments && realpath("/proc/self/exe", path)) {
        memcpy(strrchr(path, '/') + 1, viewer, sizeof viewer);
        arguments[0] = path;
        arguments[1] = (char *)command_name;
        memcpy(arguments + 2, argv, (size_t)argc * sizeof *argv);
        execv(path, arguments);
    }
    app_set_error(&error,
                  "cannot start %s, which opens the window: %s; it is built only where GLFW and "
                  "Dear ImGui are installed, and `penumbra render` needs none of them",
                  viewer, strerror(errno));
    free(arguments);
    return fail_run(&error);
}

static int run(int argc, char **argv) {
    return exec_viewer("view", argc, argv);
}

const command command_view = {
    .name = "view",
    .usage = "[FILE...] [OPTION...]",
    .summary = "Show models in a window, and light them",
    .details = "FILE and the options are those of `penumbra render`.",
    .tables = {&option_params},
    .run = run,
    .print_more_help = print_light_help,
};
