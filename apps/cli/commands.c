#include "commands.h"

#include "console.h"

const command *const commands[] = {
    &command_render, &command_view,  &command_lab, &command_info,
    &command_batch,  &command_bench, NULL,
};

int fail_usage(const char *command_name, const app_error *error) {
    console_error("%s", error->text);
    fprintf(stderr, "See `penumbra %s%s--help`.\n", command_name, *command_name ? " " : "");
    return EXIT_USAGE;
}

int fail_run(const app_error *error) {
    console_error("%s", error->text);
    return EXIT_FAILED;
}
