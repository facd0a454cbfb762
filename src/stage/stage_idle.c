/* Warns of what was asked for and has no effect. */
#include "stage_private.h"

#include <string.h>

void stage_warn_of_idle(const stage *shown, const render_options *options) {
    const bool is_day = !strcmp(options->env, "daylight");
    const struct {
        const char *option;
        bool has_effect;
        const char *needs;
    } rules[] = {{"sun", is_day, "--env daylight"},
                 {"turbidity", is_day, "--env daylight"},
                 {"lux-range", options->view == PEN_VIEW_ILLUMINANCE, "--view illuminance"},
                 {"ground-y", options->ground, "--ground"},
                 {"turn", options->turntable > 0, "--turntable"}};
    /* A saved scene file gives every option, so only a value of the user's own counts. */
    render_options usual;
    stage_default_options(shown, &usual);
    const param_set changed = params_compare(&option_params, &usual, options);
    for (size_t i = 0; i < APP_COUNT_OF(rules); i++)
        if (!rules[i].has_effect && changed & params_bit(&option_params, rules[i].option))
            stage_warn(shown, "%s does nothing without %s", rules[i].option, rules[i].needs);
    if (shown->idle_key)
        stage_warn(shown, "light %zu: %s", shown->idle_light + 1, shown->idle_key);
    if (shown->lighting.has_unseen)
        stage_warn(shown, "visible does nothing for a light with no size: a point or spot needs a "
                          "radius, and a directional light cannot be seen");
}
