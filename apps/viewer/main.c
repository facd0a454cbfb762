/* penumbra-viewer: the window behind `penumbra view` and `penumbra lab`. */
#include "programs.h"

#include <string.h>

int main(int argc, char **argv) {
    bool view = argc > 1 && !strcmp(argv[1], "view"), lab = argc > 1 && !strcmp(argv[1], "lab");
    if (!view && !lab)
        return fail_usage("",
                          &(app_error){.text = "run this as `penumbra view` or `penumbra lab`"});
    app_error error;
    int status = (view ? run_scene_window : run_lab_window)(argc - 2, argv + 2, &error);
    if (status == EXIT_USAGE)
        return fail_usage(argv[1], &error);
    return status == EXIT_DONE ? status : fail_run(&error);
}
