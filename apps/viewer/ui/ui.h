/* The part of Dear ImGui that the viewer uses, for C. Sizes and places are in the display's pixels.
 * A `label` is our own text and names its widget; a `text` is shown exactly, whatever is in it. */
#ifndef UI_H
#define UI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ui_rect {
    float x, y, width, height;
} ui_rect;

/* ---- The context ---- */

typedef enum ui_event_type {
    UI_MOVE,
    UI_LEAVE,
    UI_BUTTON,
    UI_WHEEL,
    UI_KEY,
    UI_CHAR
} ui_event_type;

typedef struct ui_event {
    ui_event_type type;
    float x, y; /* the pointer's place; for the wheel, y is notches upwards */
    int code;   /* GLFW's button or key, or a code point */
    bool down;
} ui_event;

struct GLFWwindow;
void ui_start(struct GLFWwindow *window, float scale);
void ui_stop(void);

/* A frame takes one event at most, or NULL, so that none is lost however slowly frames are shown.
 */
void ui_begin_frame(const ui_event *event, float width, float height);
void ui_end_frame(void);

/* From the sizes that the code states to the display's pixels. */
float ui_px(float size);

/* ---- What the last frame drew ---- */

typedef struct ui_vertex {
    float position[2], uv[2];
    uint32_t rgba;
} ui_vertex;

typedef struct ui_layer {
    const ui_vertex *vertices;
    const uint16_t *indices;
    uint32_t vertex_count, index_count, command_count;
} ui_layer;

typedef struct ui_command {
    float clip[4]; /* left, top, right, bottom */
    void *texture; /* as given to ui_picture(); NULL for the font's */
    uint32_t first_vertex, first_index, index_count;
} ui_command;

uint32_t ui_layer_count(void);
ui_layer ui_get_layer(uint32_t layer);
ui_command ui_get_command(uint32_t layer, uint32_t command);
const uint8_t *ui_font_rgba(int *width, int *height);

/* ---- Areas ---- */

typedef enum ui_area_kind {
    UI_AREA_PICTURE,
    UI_AREA_BAR,
    UI_AREA_PANEL,
    UI_AREA_NOTICE, /* these two float, and take the height of their content */
    UI_AREA_ERROR
} ui_area_kind;

void ui_begin_area(const char *label, ui_area_kind kind, ui_rect rect);
void ui_end_area(void);
/* Scrolls, and fills what is left of the area. */
void ui_begin_scroll(const char *label);
void ui_end_scroll(void);
/* Holds all input until ui_end_dialog(true). If this returns false, do not end it. */
bool ui_begin_dialog(const char *label, float width);
void ui_end_dialog(bool close);

/* ---- Layout ---- */

void ui_same_line(void);
/* Goes on in the same line, this far from the area's right edge. */
void ui_same_line_right(float width);
void ui_gap(void);
float ui_width_left(void);
float ui_text_width(const char *text);
/* Of the next widget; a negative width leaves that much room. Without it, a widget fills the line.
 */
void ui_next_width(float width);
void ui_push_id(const char *label);
void ui_pop_id(void);
/* Puts a caption in the left column, for the widgets that follow. Its end tells if it is hovered.
 */
void ui_begin_row(const char *text);
bool ui_end_row(void);
enum { UI_CAPTION_WIDTH = 118 };

/* ---- Widgets: each that returns bool tells whether the user just used it ---- */

typedef enum ui_tone { UI_PLAIN, UI_DIM, UI_STRONG, UI_TITLE, UI_WARNING } ui_tone;

void ui_text(const char *text, ui_tone tone);
void ui_paragraph(const char *text, ui_tone tone);
void ui_heading(const char *text);
bool ui_hovered(void);

/* A width of 0 fits the label. */
bool ui_button(const char *label, float width, bool highlighted);
/* Greyed out unless it is enabled. */
bool ui_button_if(const char *label, bool enabled);
/* Fills the line with buttons. Returns the index of the one that was clicked, or -1. */
int ui_button_row(const char *const *labels, int count, int pressed);
/* The same, as tabs. */
int ui_tabs(const char *const *labels, int count, int open);
bool ui_checkbox(const char *label, bool *value);
void ui_progress(float fraction);

typedef struct ui_range {
    float min, max;
    float speed;        /* for each pixel of a drag; 0 makes a slider, of one value */
    const char *format; /* of printf */
    bool logarithmic;
} ui_range;

bool ui_numbers(float *values, int count, const ui_range *range);
/* Opens a colour picker. The next widget follows it in the line. */
bool ui_swatch(float color[3], bool is_linear);
/* True when Enter is pressed. The buffer follows the typing. */
bool ui_text_field(const char *hint, char *buffer, size_t size);
void ui_focus_next(void);

/* If true, list ui_item()s and end it. With a NULL text it is only an arrow. */
bool ui_begin_menu(const char *text);
void ui_end_menu(void);
/* `dot` is a colour to show before the text, or NULL. */
bool ui_item(int id, const char *text, bool selected, const float *dot);
bool ui_double_clicked(void);
/* A box that is `rows` high. `item` is called for the visible ones alone, to draw a ui_item(). */
void ui_list(size_t count, int rows, void (*item)(void *user, size_t index), void *user);

/* ---- The picture, and drawing over it ---- */

typedef struct ui_pointer {
    float x, y;             /* from the area's top left */
    float dx, dy;           /* since the last frame, during a drag */
    float wheel;            /* notches downwards */
    int button;             /* whose drag began in the area and still goes on, or -1 */
    bool pressed, released; /* in this frame */
    bool double_clicked, shift;
    bool hovering; /* over the area, with no button down */
} ui_pointer;

/* Makes all of the area take the pointer: its primary button, or any. */
ui_pointer ui_capture_pointer(bool any_button);
void ui_picture(void *texture, ui_rect rect);
void ui_line(const float from[2], const float to[2], const float rgb[3], float opacity);
/* A short text on a plate, beside the point. */
void ui_tag(const float at[2], const char *text);
/* A thickness of 0 fills it. */
void ui_circle(const float at[2], float radius, float thickness, const float rgb[3], float opacity);

/* Whether this GLFW key was just pressed, with or without Ctrl, outside a dialog. Without Ctrl,
 * a text field has it first. */
bool ui_shortcut(int key, bool control);
/* The same in a dialog too, whatever else is held. */
bool ui_key_pressed(int key);
/* Whether the key at this place on the keyboard is down, and not for a shortcut or a text. */
bool ui_key_held(int key);
bool ui_control_held(void);
bool ui_shift_held(void);
bool ui_is_typing(void);
bool ui_is_dragging(void);

#ifdef __cplusplus
}
#endif

#endif
