#include "showcase_stage.h"

#include "showcase.h"

static pen_result create(pen_scene *scene, uint32_t light_count, void **made) {
    showcase *show = NULL;
    pen_result result = showcase_create(scene, light_count, &show);
    *made = show;
    return result;
}

static void destroy(void *made) {
    showcase_destroy(made);
}

static pen_result set_light_count(void *made, uint32_t light_count) {
    return showcase_set_light_count(made, light_count);
}

static pen_result set_time(void *made, float seconds) {
    return showcase_set_time(made, seconds);
}

static const generator the_showcase = {
    .name = "the showcase",
    .usual_light_count = SHOWCASE_DEFAULT_LIGHTS,
    .seconds = 60, /* it moves for ever; this is how much of it a player shows */
    .half_extent = 4,
    .create = create,
    .destroy = destroy,
    .set_light_count = set_light_count,
    .set_time = set_time,
    .camera = showcase_camera,
    .look = showcase_look,
};

stage *showcase_stage_create(const pen_load_desc *hooks, app_error *error) {
    stage *shown = stage_create(hooks, error);
    if (shown)
        stage_set_generator(shown, &the_showcase);
    return shown;
}

uint32_t options_showcase_lights(const render_options *options) {
    return options_generated_lights(options, SHOWCASE_DEFAULT_LIGHTS);
}
