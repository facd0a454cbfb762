#include "scene_view.h"

#include "camera_basis.h"
#include "camera_control.h"
#include "dragging.h"
#include "light_editing.h"
#include "object_editing.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

enum { MARKER_RADIUS = 6, HANDLE_RADIUS = 4, MARKER_REACH = 12, CLICK_REACH = 3 };

/* A tap of a key counts as the first, and a slow frame as no more than the second. */
#define TAP_SECONDS 0.05
#define LONGEST_STRIDE_SECONDS 0.25
#define TURN_RADIANS_A_SECOND 1.5
#define RUNNING_FACTOR 3

/* ---- Markers ---- */

static void draw_marker(const gizmo_marker *marker) {
    static const float black[3] = {0, 0, 0}, white[3] = {1, 1, 1};
    bool target = marker->kind == GIZMO_TARGET;
    float radius = ui_px(marker->kind <= GIZMO_TARGET ? MARKER_RADIUS : HANDLE_RADIUS);
    ui_circle(marker->at, radius + ui_px(marker->selected ? 5 : 2), 0, black, 0.65f);
    ui_circle(marker->at, radius, marker->off || target ? ui_px(1) : 0, marker->color, 1);
    if (target)
        ui_circle(marker->at, ui_px(2), 0, marker->color, 1);
    if (marker->selected)
        ui_circle(marker->at, radius + ui_px(3), ui_px(1.5f), white, 1);
}

/* Markers follow the picture's camera, which may be a frame behind the pointer. */
static void draw_markers(workspace *self) {
    const picture *pic = &self->app.pic;
    gizmos *shapes = &self->shapes;
    gizmo_view view = {&pic->camera, self->app.view.width, self->app.view.height};
    shapes->markers.count = shapes->lines.count = 0;
    if (self->markers_shown && pic->shown && !self->app.preparing &&
        !gizmos_build(shapes, self->edit, &view, &self->error))
        shell_report(&self->app, &self->error);
    for (size_t i = 0; i < shapes->lines.count; i++) {
        const gizmo_line *line = &shapes->lines.items[i];
        ui_line(line->from, line->to, line->color, line->opacity);
    }
    for (size_t i = 0; i < shapes->markers.count; i++)
        draw_marker(&shapes->markers.items[i]);
}

static const gizmo_marker *marker_under(const workspace *self, const ui_pointer *pointer) {
    return gizmos_pick(&self->shapes, pointer->x, pointer->y, ui_px(MARKER_REACH));
}

static void explain_place(workspace *self, const ui_pointer *pointer) {
    static const char *const hints[] = {
        [GIZMO_LIGHT] = "Drag to move the light; with Shift, its target comes along",
        [GIZMO_TARGET] = "Drag onto a surface to aim the light at it",
        [GIZMO_MOVE] = "Drag to move it across the picture",
        [GIZMO_TURN] = "Drag left or right to turn it",
        [GIZMO_X] = "Drag to move it along X",
        [GIZMO_Y] = "Drag to move it along Y",
        [GIZMO_Z] = "Drag to move it along Z"};
    const gizmo_marker *marker = marker_under(self, pointer);
    ui_rect view = self->app.view;
    char reading[LUX_READING_MAX];
    if (marker)
        self->app.hint = hints[marker->kind];
    if (*lux_meter_read(&self->app.pic.lux, pointer->x / view.width, pointer->y / view.height,
                        reading))
        ui_tag((float[]){pointer->x, pointer->y}, reading);
}

/* ---- Picking ---- */

static void ask_for_pick(workspace *self, pick_purpose purpose, const ui_pointer *pointer) {
    self->wanted_pick = purpose;
    self->pick_point[0] = pointer->x;
    self->pick_point[1] = pointer->y;
    self->app.pic.cancelled |= self->app.pic.at_rest;
}

bool scene_view_begin_pick(workspace *self) {
    if (!self->wanted_pick)
        return false;
    self->begun_pick = self->wanted_pick;
    self->wanted_pick = PICK_NONE;
    float size[2] = {self->app.view.width, self->app.view.height};
    return workspace_check(self, picture_begin_pick(&self->app.pic, editor_scene(self->edit),
                                                    self->pick_point, size, &self->error));
}

void scene_view_finish_pick(workspace *self) {
    editor *edit = self->edit;
    float point[3];
    pen_instance_id hit = pick_result(&self->app.pic.probe, editor_scene(edit), point);
    if (self->begun_pick == PICK_TO_CHOOSE) {
        workspace_choose_object(self, hit, true);
        if (hit.value && self->tab != TAB_MATERIALS)
            self->tab = editor_has_placement(edit) ? TAB_SCENE : TAB_MATERIALS;
    } else if (hit.value && edit->chosen.kind == SELECTED_LIGHT) {
        workspace_check(self, editor_aim_light(edit, point, &self->error));
    }
}

/* ---- The pointer ---- */

static void press(workspace *self, const ui_pointer *pointer) {
    const gizmo_marker *marker = pointer->button == 0 ? marker_under(self, pointer) : NULL;
    self->holds_marker = marker;
    self->has_dragged = pointer->button != 0;
    self->pressed_at[0] = pointer->x;
    self->pressed_at[1] = pointer->y;
    if (!marker)
        return;
    self->held = marker->kind;
    drag_begin(self->edit, marker);
    if (marker->kind == GIZMO_LIGHT)
        self->tab = TAB_LIGHTS;
}

static void release(workspace *self, const ui_pointer *pointer) {
    if (!self->has_dragged && (!self->holds_marker || self->held == GIZMO_MOVE))
        ask_for_pick(self, PICK_TO_CHOOSE, pointer);
    else if (self->has_dragged && self->holds_marker && self->held == GIZMO_TARGET)
        ask_for_pick(self, PICK_TO_AIM, pointer);
    self->holds_marker = false;
}

static void drag(workspace *self, const ui_pointer *pointer) {
    float dx = pointer->dx, dy = pointer->dy, height = self->app.view.height;
    if (!self->has_dragged) { /* a hand that trembles still clicks */
        dx = pointer->x - self->pressed_at[0];
        dy = pointer->y - self->pressed_at[1];
        self->has_dragged = hypotf(dx, dy) > ui_px(CLICK_REACH);
    }
    if (!self->has_dragged)
        return;
    if (self->holds_marker) {
        workspace_check(self, drag_marker(self->edit, self->held, dx, dy, height, pointer->shift,
                                          &self->error));
        return;
    }
    pen_camera_desc camera = self->edit->camera;
    if (pointer->button != 0 || pointer->shift)
        camera_pan(&camera, dx, dy, height);
    else if (self->walked_to > 0)
        camera_look(&camera, 2 * dx / height, -2 * dy / height);
    else
        camera_orbit(&camera, dx, dy, height);
    workspace_move_camera(self, &camera);
}

static void follow_pointer(workspace *self, const ui_pointer *pointer) {
    pen_camera_desc camera = self->edit->camera;
    if (pointer->pressed) {
        press(self, pointer);
        if (pointer->double_clicked && !self->holds_marker) {
            self->has_dragged = true;
            workspace_frame(self);
        }
    } else if (pointer->released) {
        release(self, pointer);
    } else if (pointer->dx != 0 || pointer->dy != 0) {
        drag(self, pointer);
    } else if (pointer->wheel != 0) {
        camera_zoom(&camera, pointer->wheel * WHEEL_NOTCH_PIXELS);
        workspace_move_camera(self, &camera);
    }
}

/* ---- The keys ---- */

enum { FORWARD, RIGHT, UP, TURN_RIGHT, LOOK_UP, WAY_COUNT };

static const int walking_keys[WAY_COUNT][2] = {{GLFW_KEY_W, GLFW_KEY_S},
                                               {GLFW_KEY_D, GLFW_KEY_A},
                                               {GLFW_KEY_E, GLFW_KEY_Q},
                                               {GLFW_KEY_RIGHT, GLFW_KEY_LEFT},
                                               {GLFW_KEY_UP, GLFW_KEY_DOWN}};

/* A quarter of the way across the scene in a second, and less when looking at something near. */
static double walking_speed(const editor *edit) {
    double across =
        glms_vec3_distance(vec3_load(edit->info.bounds_min), vec3_load(edit->info.bounds_max));
    double near = fmax(camera_get_basis(&edit->camera).distance, 2) / 2;
    return (across > 0 ? fmin(across / 4, near) : near) * (ui_shift_held() ? RUNNING_FACTOR : 1);
}

bool scene_view_walk(workspace *self, double now) {
    double seconds =
        self->walked_to > 0 ? fmin(now - self->walked_to, LONGEST_STRIDE_SECONDS) : TAP_SECONDS;
    double by[WAY_COUNT];
    self->walked_to = 0;
    for (int way = 0; way < WAY_COUNT; way++) {
        int sign = ui_key_held(walking_keys[way][0]) - ui_key_held(walking_keys[way][1]);
        by[way] = sign * seconds;
        self->walked_to = sign ? now : self->walked_to;
    }
    if (self->walked_to == 0)
        return false;
    pen_camera_desc camera = self->edit->camera;
    double speed = walking_speed(self->edit);
    if (by[TURN_RIGHT] != 0 || by[LOOK_UP] != 0)
        camera_look(&camera, TURN_RADIANS_A_SECOND * by[TURN_RIGHT],
                    TURN_RADIANS_A_SECOND * by[LOOK_UP]);
    camera_walk(&camera, speed * by[FORWARD], speed * by[RIGHT], speed * by[UP]);
    workspace_move_camera(self, &camera);
    return true;
}

static void toggle_hidden(workspace *self) {
    editor *edit = self->edit;
    pen_light_desc light;
    placement place = edit->chosen.place;
    place.hidden = !place.hidden;
    if (editor_has_placement(edit)) {
        workspace_check(self, editor_place(edit, &place, &self->error));
    } else if (editor_get_light(edit, &light)) {
        light.flags ^= PEN_LIGHT_HIDDEN;
        workspace_check(self, editor_set_light(edit, &light, &self->error));
    }
}

static void follow_keys(workspace *self) {
    editor *edit = self->edit;
    selection_kind kind = edit->chosen.kind;
    bool removes = ui_shortcut(GLFW_KEY_DELETE, false);
    if (removes && kind == SELECTED_LIGHT)
        workspace_check(self, editor_remove_light(edit, &self->error));
    else if (removes && kind == SELECTED_MODEL)
        workspace_check(self, editor_remove_model(edit, edit->chosen.model, &self->error));
    else if (ui_shortcut(GLFW_KEY_H, false) || (removes && !edit->chosen.place.hidden))
        toggle_hidden(self);
    else if (ui_shortcut(GLFW_KEY_ESCAPE, false) && !self->app.error.text[0])
        edit->chosen = (selection){0};
    /* A tap may be over before the next frame is due. */
    if (self->app.new_gesture && self->walked_to == 0)
        scene_view_walk(self, window_clock());
}

void scene_view(workspace *self) {
    const shell *app = &self->app;
    ui_pointer pointer = ui_capture_pointer(true);
    if (app->pic.shown)
        ui_picture(app->pic.shown, (ui_rect){0, 0, app->view.width, app->view.height});
    if (!self->edit)
        return;
    if (app->new_gesture)
        history_end_step(&self->edit->past);
    editor_follow_pose(self->edit);
    follow_pointer(self, &pointer);
    follow_keys(self);
    draw_markers(self);
    if (pointer.hovering)
        explain_place(self, &pointer);
}
