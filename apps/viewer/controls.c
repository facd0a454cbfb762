#include "controls.h"
#include "ui/ui.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { CAPTION_MAX = 48, MOST_NUMBERS = 4, MOST_BUTTONS = 4, MOST_SLIDER_STEPS = 2000 };
enum { MENU_ROOM = 30 }; /* for the arrow that lists a row's words */

/* "floor-uv-scale" becomes "Floor UV scale". */
static char *caption_of(const char *name, char caption[CAPTION_MAX]) {
    static const char *const spellings[] = {"UV",   "IOR", "GGX", "AgX",   "ACES", "sRGB",
                                            "glTF", "ID",  "FOV", "Phong", "IES"};
    snprintf(caption, CAPTION_MAX, "%s", name);
    caption[0] = (char)toupper((unsigned char)caption[0]);
    for (char *word = caption; *word;) {
        size_t length = strcspn(word, "-_");
        for (size_t i = 0; i < APP_COUNT_OF(spellings); i++)
            if (strlen(spellings[i]) == length && !strncasecmp(word, spellings[i], length))
                memcpy(word, spellings[i], length);
        word += length;
        if (*word)
            *word++ = ' ';
    }
    return caption;
}

/* A long name continues the row above ("Clearcoat roughness"), so its last word is enough. */
static const char *fit_caption(char caption[CAPTION_MAX]) {
    const char *last = strrchr(caption, ' ');
    if (last && last > caption + 2 && ui_text_width(caption) > ui_px(UI_CAPTION_WIDTH)) {
        memmove(caption + 2, last, strlen(last) + 1);
        caption[0] = caption[1] = ' ';
    }
    return caption;
}

/* Every change goes through the table's own parser, so a control can set nothing that a flag or a
 * file could not. */
static bool assign(const param *row, void *values, const char *text) {
    app_error ignored;
    return param_parse(row, values, text, &ignored);
}

/* ---- Numbers ---- */

static size_t number_count(const param *row) {
    return row->size / sizeof(float);
}

static bool is_whole(const param *row) {
    return row->type == PARAM_INTEGER || row->type == PARAM_SIZE;
}

static void read_numbers(const param *row, void *values, float numbers[MOST_NUMBERS]) {
    const void *field = param_field(row, values);
    double unit = row->flags & PARAM_DEGREES ? 180 / M_PI : 1;
    for (size_t i = 0; i < number_count(row); i++)
        numbers[i] = is_whole(row) ? (float)((const uint32_t *)field)[i]
                                   : (float)(((const float *)field)[i] * unit);
}

static bool write_numbers(const param *row, void *values, const float numbers[MOST_NUMBERS]) {
    bool bounded = row->min != 0 || row->max != 0;
    char text[PARAM_TEXT_MAX];
    int used = 0;
    for (size_t i = 0; i < number_count(row); i++) {
        double number = bounded ? fmin(fmax(numbers[i], row->min), row->max) : numbers[i];
        used += snprintf(text + used, sizeof text - used, "%s%.7g", i ? "," : "",
                         is_whole(row) ? round(number) : number);
    }
    return assign(row, values, text);
}

static ui_range range_of(const control_set *set, const param *row, float first) {
    static const char *const formats[2][3] = {{"%.0f", "%.1f", "%.2f"},
                                              {"%.0f°", "%.1f°", "%.2f°"}};
    bool bounded = row->min != 0 || row->max != 0, degrees = row->flags & PARAM_DEGREES;
    double step = row->step ? row->step : is_whole(row) || degrees ? 1 : 0;
    ui_range range = {.min = bounded ? (float)row->min : -FLT_MAX,
                      .max = bounded ? (float)fmin(row->max, FLT_MAX) : FLT_MAX,
                      .format = formats[degrees][step >= 1     ? 0
                                                 : step >= 0.1 ? 1
                                                               : 2],
                      .logarithmic = row->min > 0 && row->max > 100 * row->min};
    if (bounded && number_count(row) == 1 && row->max - row->min <= step * MOST_SLIDER_STEPS)
        return range;
    /* An open range may hold any magnitude, so a single value is dragged by a share of itself. */
    range.logarithmic = false;
    if (!degrees && !is_whole(row))
        range.format = number_count(row) > 1 && set->length < 1000 ? "%.3g" : "%.5g";
    range.speed = step ? (float)step : set->length / 300;
    if (bounded && number_count(row) == 1 && first > 0)
        range.speed = fmaxf(first / 100, is_whole(row) ? 0.1f : 0);
    return range;
}

/* A turned vector such as (5, 1, -2e-7) reads better as (5, 1, 0). */
static void hide_rounding_noise(float numbers[MOST_NUMBERS]) {
    float length = hypotf(hypotf(numbers[0], numbers[1]), numbers[2]);
    for (size_t i = 0; i < MOST_NUMBERS; i++)
        if (fabsf(numbers[i]) < FLT_EPSILON * length)
            numbers[i] = 0;
}

static bool edit_numbers(const control_set *set, const param *row) {
    float numbers[MOST_NUMBERS] = {0};
    read_numbers(row, set->values, numbers);
    hide_rounding_noise(numbers);
    ui_range range = range_of(set, row, numbers[0]);
    bool edited = row->type == PARAM_COLOR && ui_swatch(numbers, !(row->flags & PARAM_ENCODED));
    if (row->choices)
        ui_next_width(-ui_px(MENU_ROOM));
    edited |= ui_numbers(numbers, (int)number_count(row), &range);
    return edited && write_numbers(row, set->values, numbers);
}

/* ---- Choices ---- */

static bool list_choices(const param *row, void *values, const char *current) {
    char caption[CAPTION_MAX];
    bool changed = false;
    for (int i = 0; row->choices[i]; i++)
        if (ui_item(i, caption_of(row->choices[i], caption), !strcmp(row->choices[i], current),
                    NULL))
            changed = assign(row, values, row->choices[i]);
    return changed;
}

static bool edit_choice(const param *row, void *values) {
    char current[PARAM_TEXT_MAX], captions[MOST_BUTTONS][CAPTION_MAX];
    const char *labels[MOST_BUTTONS];
    int count = 0;
    float width = 0;
    for (; count < MOST_BUTTONS && row->choices[count]; count++) {
        labels[count] = caption_of(row->choices[count], captions[count]);
        width += ui_text_width(labels[count]) + ui_px(9);
    }
    if (!row->choices[count] && width <= ui_width_left()) {
        int clicked = ui_button_row(labels, count, (int)*(uint32_t *)param_field(row, values));
        return clicked >= 0 && assign(row, values, row->choices[clicked]);
    }
    if (!ui_begin_menu(caption_of(param_format(row, values, current), captions[0])))
        return false;
    bool changed = list_choices(row, values, current);
    ui_end_menu();
    return changed;
}

static void offer_file(const control_set *set, const param *row) {
    if (set->browse && (row->type == PARAM_PATH || row->image_offset) &&
        ui_item(-2, "Choose a file...", false, NULL))
        set->browse(set->user, set->table, row);
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool edit_path(const control_set *set, const param *row) {
    char caption[CAPTION_MAX];
    const char *word = param_word(row, set->values), *path = param_path(row, set->values);
    if (!ui_begin_menu(path ? file_name(path) : caption_of(word ? word : "none", caption)))
        return false;
    bool changed = row->choices ? list_choices(row, set->values, word ? word : "")
                                : ui_item(-1, "None", !path, NULL) && assign(row, set->values, "");
    offer_file(set, row);
    ui_end_menu();
    return changed;
}

/* Leaves a word such as "auto" for the number behind it, or for 1 if that is out of range. */
static bool leave_word(const param *row, void *values) {
    float numbers[MOST_NUMBERS] = {0};
    read_numbers(row, values, numbers);
    return write_numbers(row, values, numbers) ||
           write_numbers(row, values, (float[MOST_NUMBERS]){1, 1, 1, 1});
}

static bool edit_number_or_word(const control_set *set, const param *row) {
    char caption[CAPTION_MAX];
    const char *word = param_word(row, set->values), *path = param_path(row, set->values);
    bool changed = false;
    if (!word && !path) {
        changed = edit_numbers(set, row);
        ui_same_line();
    }
    if (!ui_begin_menu(path ? file_name(path) : word ? caption_of(word, caption) : NULL))
        return changed;
    changed |= list_choices(row, set->values, word ? word : "");
    if (ui_item(-1, "Custom", !word && !path, NULL))
        changed |= leave_word(row, set->values);
    offer_file(set, row);
    ui_end_menu();
    return changed;
}

static bool edit_switch(const param *row, void *values) {
    char text[PARAM_TEXT_MAX];
    bool on = param_switch_value(param_format(row, values, text)) == 1;
    return ui_checkbox("##switch", &on) && assign(row, values, on ? "on" : "off");
}

static bool edit_text(const param *row, void *values) {
    char text[PARAM_TEXT_MAX];
    param_format(row, values, text);
    if (row->choices)
        ui_next_width(-ui_px(MENU_ROOM));
    bool changed = ui_text_field("", text, sizeof text) && assign(row, values, text);
    if (!row->choices)
        return changed;
    ui_same_line();
    if (ui_begin_menu(NULL)) {
        changed |= list_choices(row, values, text);
        ui_end_menu();
    }
    return changed;
}

/* ---- Rows ---- */

static bool edit(const control_set *set, const param *row) {
    switch (row->type) {
    case PARAM_SWITCH:
        return edit_switch(row, set->values);
    case PARAM_CHOICE:
        return edit_choice(row, set->values);
    case PARAM_TEXT:
        return edit_text(row, set->values);
    case PARAM_PATH:
        return edit_path(set, row);
    default:
        return row->choices ? edit_number_or_word(set, row) : edit_numbers(set, row);
    }
}

/* A row that its heading already names needs no caption, and leaves its buttons the whole line. */
static bool is_named_by_heading(const param *row) {
    return row->type == PARAM_CHOICE && row->group && !strcasecmp(row->group, row->name);
}

static param_set show_row(const control_set *set, const param *row, bool captioned) {
    if (row->type == PARAM_REPEATED ||
        (row->type == PARAM_FLOAT && number_count(row) > MOST_NUMBERS))
        return 0;
    char caption[CAPTION_MAX];
    ui_push_id(set->table->noun);
    ui_push_id(row->name);
    if (captioned)
        ui_begin_row(fit_caption(caption_of(row->name, caption)));
    bool changed = edit(set, row);
    if (captioned ? ui_end_row() : ui_hovered())
        *set->hint = row->help;
    ui_pop_id();
    ui_pop_id();
    return changed ? param_bit(set->table, row) : 0;
}

param_set controls_rows(const control_set *set, param_set which) {
    param_set changed = 0;
    for (size_t i = 0; i < set->table->count; i++)
        if (which >> i & 1)
            changed |= show_row(set, &set->table->rows[i], true);
    return changed;
}

param_set controls_named(const control_set *set, const char *const *names) {
    param_set changed = 0;
    for (; *names; names++)
        changed |= show_row(set, params_find(set->table, *names), true);
    return changed;
}

param_set controls_grouped(const control_set *set, param_set which) {
    const char *heading = "";
    param_set changed = 0;
    for (const param *row = set->table->rows; row < set->table->rows + set->table->count; row++) {
        if (!(which & param_bit(set->table, row)))
            continue;
        const char *group = param_group(set->table, row);
        if (strcmp(group, heading) != 0)
            ui_heading(heading = group);
        changed |= show_row(set, row, !is_named_by_heading(row));
    }
    return changed;
}

void controls_figure(const char *caption, const char *format, ...) {
    char text[PARAM_TEXT_MAX], shown[CAPTION_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ui_paragraph(caption_of(caption, shown), UI_DIM);
    ui_same_line_right(ui_text_width(text) + 1);
    ui_paragraph(text, UI_PLAIN);
}
