#include "commands.h"

#include <errno.h>
#include <penumbra.h>
#include <string.h>
#include <unistd.h>

static void print_overview(FILE *out) {
    fputs("Penumbra draws glTF, OBJ, STL and PLY models under any number of shadowed lights.\n\n"
          "Usage: penumbra COMMAND [ARGUMENT...]\n\nCommands:\n",
          out);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "  %-8s %s\n", (*each)->name, (*each)->summary);
    fputs("\nTo start:  penumbra render model.glb -o picture.png\n"
          "`penumbra COMMAND --help` lists a command's options, and --version names the release.\n"
          "Exit status: 0 done, 1 an input or the render failed, 2 wrong usage.\n",
          out);
}

static int print_help(const command *which) {
    printf("%s.\n\nUsage: penumbra %s %s\n", which->summary, which->name, which->usage);
    if (which->details)
        printf("\n%s\n", which->details);
    for (size_t i = 0; i < APP_COUNT_OF(which->tables) && which->tables[i]; i++) {
        if (!which->tables[i]->rows[0].group)
            puts("\nOptions:");
        params_print_help(which->tables[i], "--", stdout);
    }
    if (which->print_more_help)
        which->print_more_help(stdout);
    return EXIT_DONE;
}

static int refuse_command(const char *name) {
    nearest_name nearest = {.typed = name};
    for (const command *const *each = commands; *each; each++)
        nearest_offer(&nearest, (*each)->name);
    nearest_offer(&nearest, "--help");
    nearest_offer(&nearest, "--version");
    app_error error;
    if (strchr(name, '.'))
        app_set_error(&error, "a command comes first, as in: penumbra render %s -o picture.png",
                      name);
    else if (!nearest.best)
        app_set_error(&error, "unknown command \"%s\"", name);
    else
        app_set_error(&error, "unknown command \"%s\" (did you mean %s?)", name, nearest.best);
    return fail_usage("", &error);
}

static int dispatch(int argc, char **argv) {
    bool help =
        argc && (!strcmp(*argv, "help") || !strcmp(*argv, "--help") || !strcmp(*argv, "-h"));
    argc -= help, argv += help;
    if (!argc) {
        print_overview(help ? stdout : stderr);
        return help ? EXIT_DONE : EXIT_USAGE;
    }
    if (!strcmp(*argv, "--version")) {
        printf("penumbra %s\n", pen_version());
        return EXIT_DONE;
    }
    for (const command *const *each = commands; *each; each++)
        if (!strcmp(*argv, (*each)->name))
            return help || params_wants_help(argc, argv) ? print_help(*each)
                                                         : (*each)->run(argc - 1, argv + 1);
    return refuse_command(*argv);
}

int main(int argc, char **argv) {
    /* Whole lines, so that those of several processes in one log do not mix. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    int status = dispatch(argc - 1, argv + 1);
    if (status == EXIT_DONE && (fflush(stdout) || ferror(stdout))) {
        app_error error;
        app_set_error(&error, "cannot write to standard output: %s", strerror(errno));
        return fail_run(&error);
    }
    return status;
}
