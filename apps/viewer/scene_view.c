/* The scene's picture, the markers over it, and what the pointer does there. */
#include "scene_window.h"

#include "camera_control.h"
#include "light_handling.h"

enum { MARKER_RADIUS = 6, MARKER_REACH = 12 };

static void draw_marker(const gizmo_marker *marker) {
    static const float black[3] = {0, 0, 0}, white[3] = {1, 1, 1};
    float radius = ui_px(MARKER_RADIUS);
    ui_circle(marker->at, radius + ui_px(marker->selected ? 5 : 2), 0, black, 0.65f);
    ui_circle(marker->at, radius, marker->off ? ui_px(1) : 0, marker->color, 1);
    if (marker->selected)
        ui_circle(marker->at, radius + ui_px(3), ui_px(1.5f), white, 1);
}

/* Markers follow the picture's camera, which may be a frame behind the pointer. */
static void draw_markers(scene_window *self) {
    const picture *pic = &self->app.pic;
    gizmos *shapes = &self->shapes;
    gizmo_view view = {scene_window_scene(self),
                       &pic->camera,
                       self->app.view.width,
                       self->app.view.height,
                       self->doc->lights.items,
                       self->doc->lights.count,
                       self->light};
    app_error error;
    shapes->markers.count = shapes->lines.count = 0;
    if (self->markers_shown && pic->shown && !self->app.preparing &&
        !gizmos_build(shapes, &view, &error))
        shell_report(&self->app, &error);
    for (size_t i = 0; i < shapes->lines.count; i++) {
        const gizmo_line *line = &shapes->lines.items[i];
        ui_line(line->from, line->to, line->color, line->opacity);
    }
    for (size_t i = 0; i < shapes->markers.count; i++)
        draw_marker(&shapes->markers.items[i]);
}

static void press(scene_window *self, const ui_pointer *pointer) {
    pen_light_id picked = gizmos_pick(&self->shapes, pointer->x, pointer->y, ui_px(MARKER_REACH));
    self->dragging_light = pointer->button == 0 && picked.value;
    if (self->dragging_light) {
        self->light = picked;
        self->tab = TAB_LIGHTS;
    } else if (pointer->double_clicked) {
        scene_window_frame(self);
    }
}

static void drag_light(scene_window *self, const ui_pointer *pointer) {
    pen_scene *scene = scene_window_scene(self);
    pen_light_desc light = {.struct_size = sizeof light};
    if (pen_scene_get_light(scene, self->light, &light) != PEN_OK)
        return; /* it was removed during the drag */
    light_drag(&light, &self->camera, pointer->dx, pointer->dy, self->app.view.height);
    if (pointer->shift)
        light_aim(&light, &self->camera, self->camera.target);
    if (scene_window_check(self, pen_scene_set_light(scene, self->light, &light)))
        scene_window_apply(self);
}

static void move_camera(scene_window *self, const ui_pointer *pointer) {
    pen_camera_desc camera = self->camera;
    if (pointer->wheel != 0)
        camera_zoom(&camera, pointer->wheel * WHEEL_NOTCH_PIXELS);
    else if (pointer->button == 0 && !pointer->shift)
        camera_orbit(&camera, pointer->dx, pointer->dy, self->app.view.height);
    else
        camera_pan(&camera, pointer->dx, pointer->dy, self->app.view.height);
    scene_window_move_camera(self, &camera);
}

void scene_view(scene_window *self) {
    const shell *app = &self->app;
    ui_pointer pointer = ui_capture_pointer(true);
    if (!self->doc)
        return;
    bool moved = pointer.dx != 0 || pointer.dy != 0;
    if (pointer.pressed)
        press(self, &pointer);
    else if (moved && self->dragging_light)
        drag_light(self, &pointer);
    else if (moved || pointer.wheel != 0)
        move_camera(self, &pointer);
    if (app->pic.shown)
        ui_picture(app->pic.shown, (ui_rect){0, 0, app->view.width, app->view.height});
    draw_markers(self);
}
