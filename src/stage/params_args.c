/* Command lines and their help. */
#include "params.h"

#include <ctype.h>
#include <string.h>

typedef struct arguments {
    const param_binding *bindings;
    size_t binding_count;
    char **next, **end;
} arguments;

typedef struct flag {
    const param_binding *binding;
    const param *row;
} flag;

/* By long name, or by letter if that is not 0. */
static flag find_flag(const arguments *args, const char *name, int letter) {
    for (size_t i = 0; i < args->binding_count; i++) {
        const param_table *table = args->bindings[i].table;
        for (const param *row = table->rows; row < table->rows + table->count; row++)
            if (letter ? row->letter == letter : param_is_named(row->name, name))
                return (flag){&args->bindings[i], row};
    }
    return (flag){0};
}

static bool refuse_flag(const arguments *args, const char *argument, const char *name,
                        app_error *error) {
    nearest_name nearest = {.typed = name};
    for (size_t i = 0; i < args->binding_count; i++)
        nearest_offer_table(&nearest, args->bindings[i].table);
    nearest_offer(&nearest, "help");
    app_set_error(error, "unknown option %.*s", (int)strcspn(argument, "="), argument);
    return nearest.best && app_fail(error, "%s (did you mean --%s?)", error->text, nearest.best);
}

static bool set_flag(flag found, const char *text, app_error *error) {
    const param_binding *binding = found.binding;
    bool ok = found.row->type == PARAM_REPEATED && binding->repeated
                  ? binding->repeated(binding->user, found.row, text, error)
                  : param_parse(found.row, binding->values, text, error);
    if (!ok)
        return app_fail(error, "--%s: %s", found.row->name, error->text);
    if (binding->given)
        *binding->given |= param_bit(binding->table, found.row);
    return true;
}

/* Takes the flag's value from the next argument. A negative number is a value; a flag is not. */
static bool set_flag_from_next(arguments *args, flag found, app_error *error) {
    const char *next = args->next < args->end ? *args->next : NULL;
    if (found.row->type == PARAM_SWITCH && (!next || param_switch_value(next) < 0))
        return set_flag(found, "on", error);
    if (!next || !strncmp(next, "--", 2) ||
        (next[0] == '-' && isalpha((unsigned char)next[1]) && !next[2])) {
        char expected[PARAM_TEXT_MAX];
        return app_fail(error, "--%s needs a value: %s", found.row->name,
                        param_describe_value(found.row, expected));
    }
    return set_flag(found, *args->next++, error);
}

static bool parse_flag(arguments *args, const char *argument, app_error *error) {
    bool is_long = argument[1] == '-';
    const char *start = argument + 1 + is_long, *equals = strchr(start, '=');
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);

    flag found = {0};
    if (is_long || strlen(name) == 1)
        found = find_flag(args, name, is_long ? 0 : (unsigned char)name[0]);
    if (found.row)
        return equals ? set_flag(found, equals + 1, error) : set_flag_from_next(args, found, error);
    if (is_long && !equals && !strncmp(name, "no-", 3)) {
        found = find_flag(args, name + 3, 0);
        if (found.row && found.row->type == PARAM_SWITCH)
            return set_flag(found, "off", error);
    }
    return refuse_flag(args, argument, name, error);
}

bool params_parse_args(const param_binding *bindings, size_t binding_count, int *argc, char **argv,
                       app_error *error) {
    arguments args = {bindings, binding_count, argv, argv + *argc};
    bool flags_ended = false;
    for (*argc = 0; args.next < args.end;) {
        char *argument = *args.next++;
        if (flags_ended || argument[0] != '-' || !argument[1])
            argv[(*argc)++] = argument;
        else if (!strcmp(argument, "--"))
            flags_ended = true;
        else if (!parse_flag(&args, argument, error))
            return false;
    }
    return true;
}

bool params_wants_help(int argc, char **argv) {
    for (int i = 0; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (!strcmp(argv[i], "--help") || !strcmp(argv[i], "-h"))
            return true;
    return false;
}

enum { HELP_COLUMN = 30, HELP_WIDTH = 100 };

/* Continues a line that has `column` characters. */
static void print_wrapped(const char *text, int column, FILE *out) {
    while (*text) {
        int length = (int)strlen(text);
        if (length > HELP_WIDTH - HELP_COLUMN) {
            length = HELP_WIDTH - HELP_COLUMN;
            while (length > 1 && text[length] != ' ')
                length--;
        }
        if (column > HELP_COLUMN - 2) {
            fputc('\n', out);
            column = 0;
        }
        fprintf(out, "%*s%.*s", HELP_COLUMN - column, "", length, text);
        text += length + (text[length] == ' ');
        column = HELP_WIDTH;
    }
    fputc('\n', out);
}

static void print_row(const param *row, const char *prefix, FILE *out) {
    char text[PARAM_TEXT_MAX];
    bool is_plain_flag =
        *prefix && row->type == PARAM_SWITCH && (!row->initial || !strcmp(row->initial, "off"));
    int column = fprintf(out, "  ");
    if (row->letter && *prefix)
        column += fprintf(out, "-%c, ", row->letter);
    column += fprintf(out, "%s%s", prefix, row->name);
    if (!is_plain_flag)
        column += fprintf(out, "%c%s", *prefix ? ' ' : '=', param_describe_value(row, text));
    const char *help = row->help ? row->help : "";
    if (row->initial && *row->initial && !is_plain_flag)
        snprintf(text, sizeof text, "%s [%s]", help, row->initial);
    else
        snprintf(text, sizeof text, "%s", help);
    print_wrapped(text, column, out);
}

void params_print_help(const param_table *table, const char *prefix, FILE *out) {
    const char *group = "";
    for (const param *row = table->rows; row < table->rows + table->count; row++) {
        if (row->group && strcmp(row->group, group) != 0) {
            group = row->group;
            fprintf(out, "\n%s:\n", group);
        }
        print_row(row, prefix, out);
    }
}
