/* penumbra-viewer: the window behind `penumbra view` and `penumbra lab`. */
#include "programs.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    app_error error = {"run this program as `penumbra view` or `penumbra lab`"};
    exit_status status = EXIT_USAGE;
    if (argc > 1 && !strcmp(argv[1], "view"))
        status = run_scene_window(argc - 2, argv + 2, &error);
    else if (argc > 1 && !strcmp(argv[1], "lab"))
        status = run_lab_window(argc - 2, argv + 2, &error);
    if (status != EXIT_DONE)
        fprintf(stderr, "penumbra: %s\n", error.text);
    return (int)status;
}
