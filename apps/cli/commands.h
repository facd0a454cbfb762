/* The subcommands of `penumbra`. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "params.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

/* Help, the manual page and shell completion are all made from this. */
typedef struct command {
    const char *name;
    const char *usage;            /* what follows the name: "[FILE...] -o OUT" */
    const char *summary;          /* one line, without a full stop */
    const char *details;          /* a paragraph for its own help, or NULL */
    const char *const *words;     /* what its first argument may be, or NULL for files */
    const param_table *tables[4]; /* its flags; the rest are NULL */
    /* Gets the arguments after the name, and returns an EXIT_* status. --help never reaches it. */
    int (*run)(int argc, char **argv);
    /* Prints what its help has after the flags; may be NULL. */
    void (*print_more_help)(FILE *out);
} command;

extern const command command_render;
extern const command command_view;
extern const command command_info;
extern const command command_batch;
extern const command command_lab;
extern const command command_bench;

/* Ends with NULL. */
extern const command *const commands[];

/* The keys of --light. */
void print_light_help(FILE *out);

/* Both print "penumbra: MESSAGE" on standard error, and return the status to exit with. */
int fail_usage(const char *command_name, const app_error *error);
int fail_run(const app_error *error);

/* Replaces this process with `penumbra-viewer COMMAND ARGUMENT...`, the program beside this one
 * that alone needs window libraries. Returns EXIT_FAILED, having said why, if it cannot.
 * params_parse_args() reorders argv, so parse a copy if you may come here. */
int exec_viewer(const char *command_name, int argc, char **argv);

#endif
