/* Writes the manual page or a shell's completion script, from the commands' own tables. */
#include "commands.h"
#include "light_spec.h"

#include <string.h>

#define EACH_COMMAND(each) for (const command *const *each = commands; *each; each++)
#define EACH_ROW(row, table)                                                                       \
    for (const param *row = (table)->rows; row < (table)->rows + (table)->count; row++)

static void for_each_flag(const command *which, void (*print)(const command *, const param *)) {
    for (size_t i = 0; i < APP_COUNT_OF(which->tables) && which->tables[i]; i++) {
        EACH_ROW(row, which->tables[i]) {
            print(which, row);
        }
    }
}

static void print_words(const char *const *words, const char *separator) {
    for (size_t i = 0; words && words[i]; i++)
        printf("%s%s", i ? separator : "", words[i]);
}

/* Puts a backslash before each of the `special` characters, and leaves out the `dropped` ones. */
static void print_escaped(const char *text, const char *special, const char *dropped) {
    for (; text && *text; text++)
        if (!strchr(dropped, *text))
            printf(strchr(special, *text) ? "\\%c" : "%c", *text);
}

/* ---- The manual page ---- */

static void print_roff(const char *text) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            printf(*text == '-' || *text == '\\' ? "\\%c" : *text == '\n' ? "%c\\&" : "%c", *text);
    }
}

static void print_manual_entry(const param *row, bool is_flag) {
    char value[PARAM_TEXT_MAX];
    bool is_switch = is_flag && row->type == PARAM_SWITCH;
    puts(".TP");
    if (row->letter)
        printf("\\fB\\-%c\\fR, ", row->letter);
    printf("\\fB%s", is_flag ? "\\-\\-" : "");
    print_roff(row->name);
    printf("\\fR%s\\fI", is_switch ? " [" : is_flag ? " " : "=");
    print_roff(param_describe_value(row, value));
    printf("\\fR%s\n\\&", is_switch ? "]" : "");
    print_roff(row->help ? row->help : "");
    if (row->initial && *row->initial) {
        fputs(". Default: ", stdout);
        print_roff(row->initial);
    }
    puts(".");
}

static void print_manual_command(const command *which) {
    printf(".SS %s\n\\fBpenumbra %s\\fR ", which->name, which->name);
    print_roff(which->usage);
    puts("\n.PP");
    print_roff(which->summary);
    fputs(".\n\\&", stdout);
    print_roff(which->details ? which->details : "");
    putchar('\n');
    for (size_t i = 0; i < APP_COUNT_OF(which->tables) && which->tables[i]; i++) {
        if (which->tables[i] == command_view.tables[0]) {
            puts(".PP\nIt also takes the\n.B OPTIONS\nbelow.");
            continue;
        }
        EACH_ROW(row, which->tables[i]) {
            print_manual_entry(row, true);
        }
    }
}

static void print_manual(void) {
    printf(".TH PENUMBRA 1 \"\" \"Penumbra %d.%d.%d\" \"User Commands\"\n"
           ".SH NAME\npenumbra \\- draw glTF, OBJ, STL and PLY models under any number of lights\n"
           ".SH SYNOPSIS\n.B penumbra\n.I COMMAND\n.RI [ ARGUMENT ...]\n.SH COMMANDS\n",
           PEN_VERSION_MAJOR, PEN_VERSION_MINOR, PEN_VERSION_PATCH);
    EACH_COMMAND(each) {
        print_manual_command(*each);
    }
    puts(
        ".SH OPTIONS\nA flag, a scene file's key and a batch job's key have one name and meaning.");
    EACH_ROW(row, command_view.tables[0]) {
        if (row->group)
            printf(".SS %s\n", row->group);
        print_manual_entry(row, true);
    }
    puts(".SH LIGHTS\nThese are the keys of\n.BR \\-\\-light .");
    EACH_ROW(row, &light_params) {
        print_manual_entry(row, false);
    }
    puts(".SH EXIT STATUS\n0 when done, 1 if an input or the render failed, 2 for wrong usage.\n"
         "A failed run leaves no partial file, and leaves an earlier output as it was.");
}

/* ---- Completion ---- */

static void print_bash_flag(const command *which, const param *row) {
    (void)which;
    printf("--%s ", row->name);
}

static void print_bash_value(const command *which, const param *row) {
    if (row->type == PARAM_SWITCH)
        return;
    printf("        '%s --%s'", which->name, row->name);
    if (row->letter)
        printf(" | '%s -%c'", which->name, row->letter);
    fputs(") words='", stdout);
    print_words(row->choices, " ");
    printf("' files=%s ;;\n", row->type == PARAM_PATH ? "yes" : "");
}

static void print_bash(void) {
    fputs("_penumbra() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local words='' files=yes\n"
          "    if [[ $word == = ]]; then word=''; fi\n"
          "    if [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
          "    if ((COMP_CWORD == 1)); then\n        words='",
          stdout);
    EACH_COMMAND(each) {
        printf("%s ", (*each)->name);
    }
    puts("--help --version' files=\n"
         "    elif [[ $word == -* ]]; then\n        files=\n        case ${COMP_WORDS[1]} in");
    EACH_COMMAND(each) {
        printf("        %s) words='", (*each)->name);
        for_each_flag(*each, print_bash_flag);
        puts("--help' ;;");
    }
    puts("        esac\n    else\n        case \"${COMP_WORDS[1]} $before\" in");
    EACH_COMMAND(each) {
        for_each_flag(*each, print_bash_value);
        if (!(*each)->words)
            continue;
        printf("        '%s %s') words='", (*each)->name, (*each)->name);
        print_words((*each)->words, " ");
        puts("' files= ;;");
    }
    puts("        esac\n    fi\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\"\n"
         "        [[ $files ]] && compgen -f -- \"$word\")\n"
         "}\ncomplete -o filenames -F _penumbra penumbra");
}

static void print_zsh_spelling(const char *flag, const param *row) {
    bool takes_value = row->type != PARAM_SWITCH;
    printf("        '%s%s%s[", row->type == PARAM_REPEATED ? "*" : "", flag,
           takes_value && flag[1] == '-' ? "=" : "");
    print_escaped(row->help, "[]:\\", "'");
    fputs(takes_value ? "]:value:" : "]", stdout);
    if (row->type == PARAM_PATH) {
        fputs("_files", stdout);
    } else if (takes_value) {
        putchar('(');
        print_words(row->choices, " ");
        putchar(')');
    }
    puts("' \\");
}

static void print_zsh_flag(const command *which, const param *row) {
    (void)which;
    char flag[64];
    snprintf(flag, sizeof flag, "--%s", row->name);
    print_zsh_spelling(flag, row);
    if (row->letter)
        print_zsh_spelling((const char[]){'-', row->letter, 0}, row);
}

static void print_zsh(void) {
    puts("#compdef penumbra\nif ((CURRENT == 2)); then\n    local -a names=(");
    EACH_COMMAND(each) {
        printf("        '%s:", (*each)->name);
        print_escaped((*each)->summary, "", "'");
        puts("'");
    }
    puts("    )\n    _describe command names\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    EACH_COMMAND(each) {
        printf("%s)\n    _arguments \\\n", (*each)->name);
        for_each_flag(*each, print_zsh_flag);
        if ((*each)->words) {
            fputs("        '1:name:(", stdout);
            print_words((*each)->words, " ");
            puts(")' \\");
        }
        puts("        '--help[List the options]' '*:file:_files' ;;");
    }
    puts("esac");
}

static void print_fish_flag(const command *which, const param *row) {
    printf("complete -c penumbra -n '__fish_seen_subcommand_from %s' -l %s", which->name,
           row->name);
    if (row->letter)
        printf(" -s %c", row->letter);
    if (row->type != PARAM_SWITCH) {
        printf(" %s -a '", row->type == PARAM_PATH ? "-r" : "-x");
        print_words(row->choices, " ");
        putchar('\'');
    }
    fputs(" -d '", stdout);
    print_escaped(row->help, "'\\", "");
    puts("'");
}

static void print_fish(void) {
    EACH_COMMAND(each) {
        printf("complete -c penumbra -n __fish_use_subcommand -f -a %s -d '", (*each)->name);
        print_escaped((*each)->summary, "'\\", "");
        puts("'");
        if ((*each)->words) {
            printf("complete -c penumbra -n '__fish_seen_subcommand_from %s' -a '", (*each)->name);
            print_words((*each)->words, " ");
            puts("'");
        }
        for_each_flag(*each, print_fish_flag);
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } kinds[] = {
        {"man", print_manual}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t i = 0; argc == 3 && i < APP_COUNT_OF(kinds); i++) {
        if (strcmp(argv[1], kinds[i].name) != 0)
            continue;
        if (!freopen(argv[2], "w", stdout))
            return EXIT_FAILED;
        kinds[i].print();
        return fclose(stdout) ? EXIT_FAILED : EXIT_DONE;
    }
    fputs("Usage: penumbra_documents man|bash|zsh|fish OUT\n", stderr);
    return EXIT_USAGE;
}
