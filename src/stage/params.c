#include "params.h"

#include "color_text.h"

#include <ctype.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <nearest.h>
#include <number.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_NUMBERS = 16 };

static const double RADIANS_PER_DEGREE = M_PI / 180;

static bool is_text(const param *row) {
    return row->type == PARAM_TEXT || row->type == PARAM_PATH;
}

static bool has_words(const param *row) {
    return row->choices && row->type != PARAM_CHOICE && !is_text(row);
}

static uint32_t read_u32(const void *values, size_t offset) {
    uint32_t value;
    memcpy(&value, (const char *)values + offset, sizeof value);
    return value;
}

static void write_u32(void *values, size_t offset, uint32_t value) {
    memcpy((char *)values + offset, &value, sizeof value);
}

static uint32_t image_word(const param *row) {
    uint32_t count = 0;
    while (row->choices[count])
        count++;
    return count + 1;
}

static void append(char text[PARAM_TEXT_MAX], const char *separator, const char *piece) {
    size_t used = strlen(text);
    snprintf(text + used, PARAM_TEXT_MAX - used, "%s%s", used ? separator : "", piece);
}

/* ---- Reading ---- */

static int find_choice(const char *const *choices, const char *text) {
    for (int i = 0; choices && choices[i]; i++)
        if (!strcasecmp(choices[i], text))
            return i;
    return -1;
}

int param_switch_value(const char *text) {
    int index = find_choice(PARAM_CHOICES("off", "on", "false", "true", "no", "yes"), text);
    return index < 0 ? -1 : index % 2;
}

static bool refuse_value(const param *row, const char *text, app_error *error) {
    char expected[PARAM_TEXT_MAX];
    param_describe_value(row, expected);
    nearest_name nearest = {.typed = text};
    for (size_t i = 0; row->choices && row->choices[i]; i++)
        nearest_offer(&nearest, row->choices[i]);
    if (nearest.best && nearest.distance <= 2 && isalpha((unsigned char)*text))
        return app_fail(error, "expected %s, not \"%.80s\" (did you mean %s?)", expected, text,
                        nearest.best);
    return app_fail(error, "expected %s, not \"%.80s\"", expected, text);
}

/* Returns how many finite numbers the text lists, or 0 if it is anything else. */
static size_t read_numbers(const char *text, const char *separators, double numbers[MOST_NUMBERS]) {
    for (size_t count = 0; count < MOST_NUMBERS;) {
        text += strspn(text, " \t");
        size_t length = strspn(text, "0123456789+-.eE");
        if (pen_parse_double(text, text + length, &numbers[count]) != text + length ||
            !isfinite(numbers[count++]))
            return 0;
        text += length + strspn(text + length, " \t");
        if (!*text)
            return count;
        if (!strchr(separators, *text++))
            return 0;
    }
    return 0;
}

static bool check_range(const param *row, double number, bool whole, app_error *error) {
    bool bounded = row->min != 0 || row->max != 0;
    double min = bounded ? row->min : whole ? 0 : -FLT_MAX;
    double max = bounded ? row->max : FLT_MAX;
    max = fmin(max, whole ? UINT32_MAX : FLT_MAX);
    if (whole && number != floor(number))
        return app_fail(error, "%.10g is not a whole number", number);
    /* Compared as floats, so that the shortest text of a value at the bound reads back. */
    double value = whole || fabs(number) > FLT_MAX ? number : (float)number;
    if (!whole)
        min = (float)min, max = (float)max;
    if (row->flags & PARAM_POSITIVE && value <= 0)
        return app_fail(error, "%.10g is not above 0", number);
    if (value < min)
        return app_fail(error, "%.10g is below the least value, %.7g", number, min);
    if (value > max)
        return app_fail(error, "%.10g is above the greatest value, %.*g", number, whole ? 10 : 7,
                        max);
    return true;
}

static float to_field(const param *row, double number) {
    return (float)(row->flags & PARAM_DEGREES ? number * RADIANS_PER_DEGREE : number);
}

/* As Python, NumPy and JSON print a matrix. */
static size_t read_rows(const char *text, double numbers[MOST_NUMBERS]) {
    static const char between[] = "[](),; \t\r\n";
    size_t count = 0;
    for (size_t length; *(text += strspn(text, between)); text += length, count++) {
        length = strcspn(text, between);
        if (count == MOST_NUMBERS ||
            pen_parse_double(text, text + length, &numbers[count]) != text + length ||
            !isfinite(numbers[count]))
            return 0;
    }
    if (count != 12)
        return count;
    memcpy(numbers + 12, (double[]){0, 0, 0, 1}, sizeof(double[4]));
    return 16;
}

static bool parse_numbers(const param *row, void *values, const char *text, app_error *error) {
    bool whole = row->type == PARAM_INTEGER || row->type == PARAM_SIZE;
    double numbers[MOST_NUMBERS];
    size_t count = row->flags & PARAM_ROWS
                       ? read_rows(text, numbers)
                       : read_numbers(text, row->type == PARAM_SIZE ? "xX," : ",", numbers);
    if (count == 1 && row->type == PARAM_COLOR)
        numbers[2] = numbers[1] = numbers[0], count = 3;
    if (row->type == PARAM_COLOR && !(row->flags & PARAM_UNNAMED) && color_text_read(text, numbers))
        for (count = 0; count < 3; count++)
            numbers[count] =
                row->flags & PARAM_ENCODED ? numbers[count] : color_text_decode(numbers[count]);
    if (count != row->size / sizeof(float))
        return refuse_value(row, text, error);
    for (size_t i = 0; i < count; i++)
        if (!check_range(row, numbers[i], whole, error))
            return false;
    for (size_t i = 0; i < count; i++) {
        if (whole)
            ((uint32_t *)param_field(row, values))[i] = (uint32_t)numbers[i];
        else
            ((float *)param_field(row, values))[i] = to_field(row, numbers[i]);
    }
    if (has_words(row))
        write_u32(values, row->word_offset, 0);
    return true;
}

static void set_switch(const param *row, void *values, bool on) {
    uint32_t others = row->bit ? read_u32(values, row->offset) & ~row->bit : 0;
    write_u32(values, row->offset, others | (on ? (row->bit ? row->bit : 1) : 0));
}

static bool get_switch(const param *row, const void *values) {
    return read_u32(values, row->offset) & (row->bit ? row->bit : UINT32_MAX);
}

static bool parse_switch(const param *row, void *values, const char *text, app_error *error) {
    int on = !strcmp(text, "1") ? 1 : !strcmp(text, "0") ? 0 : param_switch_value(text);
    if (on < 0)
        return refuse_value(row, text, error);
    set_switch(row, values, on);
    return true;
}

static bool add_line(const param *row, void *values, const char *text, app_error *error) {
    char *lines = param_field(row, values);
    size_t used = strlen(lines);
    if (used + 1 + strlen(text) >= row->size)
        return app_fail(error, "longer, in all, than the limit of %zu bytes", row->size - 1);
    snprintf(lines + used, row->size - used, "\n%s", text);
    return true;
}

uint64_t param_texture(const char *path) {
    static const char prefix[] = "texture:";
    if (!path || strncmp(path, prefix, strlen(prefix)) != 0)
        return 0;
    char *end;
    const uint64_t id = strtoull(path + strlen(prefix), &end, 10);
    return *end ? 0 : id;
}

/* No number, colour or word has an extension. */
static bool names_file(const char *text) {
    const char *dot = strrchr(text, '.');
    return strchr(text, '/') || param_texture(text) ||
           (dot && isalpha((unsigned char)dot[1]) && isalpha((unsigned char)dot[2]));
}

static bool set_image(const param *row, void *values, const char *path, app_error *error) {
    if (strlen(path) >= PARAM_TEXT_MAX)
        return app_fail(error, "longer than the limit of %d bytes", PARAM_TEXT_MAX - 1);
    strncpy((char *)values + row->image_offset, path, PARAM_TEXT_MAX);
    write_u32(values, row->word_offset, image_word(row));
    return true;
}

bool param_parse(const param *row, void *values, const char *text, app_error *error) {
    int choice = find_choice(row->choices, text);
    if (row->flags & PARAM_LIST && *text && *(char *)param_field(row, values))
        return add_line(row, values, text, error);
    if (is_text(row)) {
        if (strlen(text) >= row->size)
            return app_fail(error, "longer than the limit of %zu bytes", row->size - 1);
        strncpy(param_field(row, values), choice < 0 ? text : row->choices[choice], row->size);
        return true;
    }
    if (row->image_offset && names_file(text))
        return set_image(row, values, text, error);
    if (choice >= 0) {
        if (has_words(row))
            write_u32(values, row->word_offset, (uint32_t)choice + 1);
        else
            write_u32(values, row->offset, (uint32_t)choice);
        return true;
    }
    switch (row->type) {
    case PARAM_SWITCH:
        return parse_switch(row, values, text, error);
    case PARAM_CHOICE:
        return refuse_value(row, text, error);
    case PARAM_REPEATED:
        return app_fail(error, "cannot be set here");
    default:
        return parse_numbers(row, values, text, error);
    }
}

/* ---- Writing ---- */

static void format_float(const param *row, float value, char text[32]) {
    double shown = row->flags & PARAM_DEGREES ? value / RADIANS_PER_DEGREE : value;
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0), hosts = uselocale(plain);
    /* From 6 digits on, so that 1000 is not written 1e+03. */
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, 32, "%.*g", digits, shown);
        if (to_field(row, strtod(text, NULL)) == value)
            break;
    }
    uselocale(hosts);
    if (plain)
        freelocale(plain);
}

const char *param_word(const param *row, const void *values) {
    if (is_text(row)) {
        const char *text = (const char *)values + row->offset;
        int choice = find_choice(row->choices, text);
        return choice < 0 ? NULL : row->choices[choice];
    }
    uint32_t word = has_words(row) ? read_u32(values, row->word_offset) : 0;
    return word ? row->choices[word - 1] : NULL;
}

const char *param_path(const param *row, const void *values) {
    if (row->image_offset && read_u32(values, row->word_offset) == image_word(row))
        return (const char *)values + row->image_offset;
    const char *text = (const char *)values + row->offset;
    return row->type == PARAM_PATH && *text && !param_word(row, values) ? text : NULL;
}

const char *param_format(const param *row, const void *values, char text[PARAM_TEXT_MAX]) {
    const void *field = (const char *)values + row->offset;
    text[0] = 0;
    if (param_word(row, values)) {
        append(text, "", param_word(row, values));
    } else if (param_path(row, values)) {
        append(text, "", param_path(row, values));
    } else if (is_text(row)) {
        append(text, "", field);
    } else if (row->type == PARAM_SWITCH) {
        append(text, "", get_switch(row, values) ? "on" : "off");
    } else if (row->type == PARAM_CHOICE) {
        append(text, "", row->choices[read_u32(values, row->offset)]);
    } else {
        for (size_t i = 0; i < row->size / sizeof(float); i++) {
            char number[32];
            if (row->type == PARAM_INTEGER || row->type == PARAM_SIZE)
                snprintf(number, sizeof number, "%u", ((const uint32_t *)field)[i]);
            else
                format_float(row, ((const float *)field)[i], number);
            append(text, row->type == PARAM_SIZE ? "x" : ",", number);
        }
    }
    return text;
}

static const char *placeholder_of(const param *row) {
    static const char *const by_type[] = {
        [PARAM_SWITCH] = "on|off", [PARAM_INTEGER] = "N",      [PARAM_FLOAT] = "NUMBER",
        [PARAM_COLOR] = "R,G,B",   [PARAM_SIZE] = "WxH",       [PARAM_TEXT] = "NAME",
        [PARAM_PATH] = "FILE",     [PARAM_REPEATED] = "VALUE",
    };
    if (row->placeholder)
        return row->placeholder;
    if (row->type == PARAM_FLOAT && row->size > sizeof(float))
        return row->size == 2 * sizeof(float) ? "X,Y" : "X,Y,Z";
    return row->flags & PARAM_DEGREES ? "DEG" : by_type[row->type];
}

const char *param_describe_value(const param *row, char text[PARAM_TEXT_MAX]) {
    text[0] = 0;
    for (size_t i = 0; row->choices && row->choices[i]; i++)
        append(text, "|", row->choices[i]);
    if (row->type != PARAM_CHOICE)
        append(text, "|", placeholder_of(row));
    return text;
}

/* ---- Tables ---- */

bool param_is_named(const char *name, const char *typed) {
    for (; *name && *typed; name++, typed++)
        if ((*name == '_' ? '-' : *name) != (*typed == '_' ? '-' : *typed))
            return false;
    return *name == *typed;
}

const param *params_find(const param_table *table, const char *name) {
    for (size_t i = 0; i < table->count; i++)
        if (param_is_named(table->rows[i].name, name))
            return &table->rows[i];
    return NULL;
}

param_set params_bit(const param_table *table, const char *name) {
    const param *row = params_find(table, name);
    return row ? param_bit(table, row) : 0;
}

param_set params_flagged(const param_table *table, uint32_t flag) {
    param_set rows = 0;
    for (size_t i = 0; i < table->count; i++)
        rows |= (param_set)((table->rows[i].flags & flag) != 0) << i;
    return rows;
}

const char *param_group(const param_table *table, const param *row) {
    while (row > table->rows && !row->group)
        row--;
    return row->group ? row->group : "";
}

param_set params_group(const param_table *table, const char *group) {
    param_set rows = 0;
    for (const param *row = table->rows; row < table->rows + table->count; row++)
        if (!strcmp(param_group(table, row), group))
            rows |= param_bit(table, row);
    return rows;
}

void params_reset(const param_table *table, void *values) {
    for (size_t i = 0; i < table->count; i++) {
        const param *row = &table->rows[i];
        app_error error;
        if (row->initial)
            param_parse(row, values, row->initial, &error);
    }
}

const param *params_require(const param_table *table, const char *name, app_error *error) {
    const param *row = params_find(table, name);
    if (row)
        return row;
    nearest_name nearest = {.typed = name};
    nearest_offer_table(&nearest, table);
    app_set_error(error, "unknown %s \"%.80s\"", table->noun, name);
    if (nearest.best)
        app_set_error(error, "%s (did you mean %s?)", error->text, nearest.best);
    return NULL;
}

bool params_set(const param_table *table, void *values, param_set *given, const char *name,
                const char *text, app_error *error) {
    const param *row = params_require(table, name, error);
    if (!row)
        return false;
    if (!param_parse(row, values, text, error))
        return app_fail(error, "%s: %s", row->name, error->text);
    if (given)
        *given |= param_bit(table, row);
    return true;
}

bool params_assign(const param_table *table, void *values, param_set *given, const char *assignment,
                   app_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return app_fail(error, "expected NAME=VALUE, not \"%.80s\"", assignment);
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)(equals - assignment), assignment);
    return params_set(table, values, given, name, equals + 1, error);
}

void params_copy(const param_table *table, void *to, const void *from, param_set which) {
    for (size_t i = 0; i < table->count; i++) {
        const param *row = &table->rows[i];
        if (!(which >> i & 1))
            continue;
        if (row->type == PARAM_SWITCH)
            set_switch(row, to, get_switch(row, from));
        else
            memcpy(param_field(row, to), (const char *)from + row->offset, row->size);
        if (has_words(row))
            write_u32(to, row->word_offset, read_u32(from, row->word_offset));
        if (row->image_offset)
            memcpy((char *)to + row->image_offset, (const char *)from + row->image_offset,
                   PARAM_TEXT_MAX);
    }
}

static bool same_value(const param *row, const void *a, const void *b) {
    const char *in_a = (const char *)a + row->offset, *in_b = (const char *)b + row->offset;
    if (param_word(row, a) || param_word(row, b))
        return param_word(row, a) == param_word(row, b);
    const char *path_a = param_path(row, a), *path_b = param_path(row, b);
    if (path_a || path_b)
        return path_a && path_b && !strcmp(path_a, path_b);
    if (row->type == PARAM_SWITCH)
        return get_switch(row, a) == get_switch(row, b);
    return is_text(row) ? !strcmp(in_a, in_b) : !memcmp(in_a, in_b, row->size);
}

param_set params_compare(const param_table *table, const void *a, const void *b) {
    param_set different = 0;
    for (size_t i = 0; i < table->count; i++)
        if (!same_value(&table->rows[i], a, b))
            different |= (param_set)1 << i;
    return different;
}

/* ---- Suggestions ---- */

void nearest_offer(nearest_name *nearest, const char *name) {
    size_t distance = pen_edit_distance(nearest->typed, name);
    /* An abbreviation is as near as one slip of the finger. */
    size_t length = strlen(nearest->typed);
    if (distance > 1 && length >= 3 && !strncasecmp(nearest->typed, name, length))
        distance = 1;
    /* Up to one slip in four letters, and a part of the right name, such as "intensity". */
    if (4 * distance > length + 1 && !(length >= 4 && strcasestr(name, nearest->typed)))
        return;
    if (!nearest->best || distance < nearest->distance)
        *nearest = (nearest_name){nearest->typed, name, distance};
}

void nearest_offer_table(nearest_name *nearest, const param_table *table) {
    for (size_t i = 0; i < table->count; i++)
        nearest_offer(nearest, table->rows[i].name);
}
