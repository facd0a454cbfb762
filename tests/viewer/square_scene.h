/* `penumbra view` on a square before a blue background, and ways to tell what it shows. */
#ifndef SQUARE_SCENE_H
#define SQUARE_SCENE_H

#include "model_files.h"

#include "desktop.h"

/* The window's layout. */
enum { WIDTH = 240, HEIGHT = 320, VIEW_TOP = 40, PANEL_WIDTH = 340, STATUS_HEIGHT = 28 };
enum { TABS_Y = 53, ADD_Y = 93, ROW_PITCH = 29, LIST_TOP = 146, LIST_PITCH = 23, ACTIONS_Y = 258 };
extern area view;

/* At the origin, a unit is 32 pixels. What is not pure blue is the model. */
#define LAUNCH_ON(...)                                                                             \
    (view = (area){0, VIEW_TOP, WIDTH, HEIGHT},                                                    \
     LAUNCH("view", "--size=240x320", "--eye=0,0,5", "--target=0,0,0", "--fov=90",                 \
            "--background=0,0,1", "--env=none", "--exposure=0", __VA_ARGS__))

#define COLOR(rgb) "'pbrMetallicRoughness':{'metallicFactor':0,'baseColorFactor':[" rgb ",1]}"
#define SUN(name) ",{'name':'" name "','extensions':{'KHR_lights_punctual':{'light':0}}}"

/* A square of side 2 that faces +Z, with this material and more nodes that may hold light 0. */
const char *put_square(const char *name, const char *material, const char *nodes,
                       const char *roots);

/* Whether the pixels that are not blue fill a box of this place and size, to within 2 pixels. */
bool model_is_at(double centre_x, double centre_y, double width, double height);
bool model_is_mostly(int channel);
const uint8_t *pixel_in_view(int x, int y);
bool error_is_shown(void);

/* Presses the shortcut, answers the file dialog, and waits for the file. */
void save_as(const char *shortcut, const char *path);
/* The saved scene file, the screenshot and the resting view are one picture. It hides markers. */
void assert_render_draws_the_same(void);

#endif
