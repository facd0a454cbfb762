/* Light from all around. */
#include "stage_private.h"

#include <string.h>

/* Moves the file's texture to the front of those that are kept, loading it if it is not there. */
static bool find_texture(stage *shown, const render_options *options, app_error *error) {
    kept_environment *kept = shown->environments;
    size_t place = 0;
    while (place < KEPT_ENVIRONMENTS - 1 && strcmp(kept[place].path, options->env) != 0)
        place++;
    if (!kept[place].texture.value || strcmp(kept[place].path, options->env) != 0) {
        pen_load_desc load = shown->hooks;
        load.flags = options->strict ? PEN_LOAD_STRICT : 0;
        if (shown->confine_environment && *options->asset_root)
            load.asset_root = options->asset_root;
        pen_texture_id texture;
        if (!app_check(pen_scene_load_texture(shown->scene, options->env, PEN_TEXTURE_SRGB, &load,
                                              &texture),
                       error))
            return false;
        if (kept[place].texture.value)
            pen_scene_remove_texture(shown->scene, kept[place].texture);
        kept[place].texture = texture;
        memcpy(kept[place].path, options->env, sizeof options->env);
    }
    kept_environment found = kept[place];
    memmove(kept + 1, kept, place * sizeof *kept);
    kept[0] = found;
    return true;
}

bool environment_apply(stage *shown, const render_options *options, app_error *error) {
    pen_environment_desc wanted = {.struct_size = sizeof wanted}, now = wanted;
    if (!strcmp(options->env, "studio")) {
        wanted.source = PEN_ENVIRONMENT_STUDIO;
        wanted.intensity = studio_choose(shown, options).intensity;
    } else if (!strcmp(options->env, "daylight")) {
        wanted.source = PEN_ENVIRONMENT_DAYLIGHT;
        wanted.intensity = 1;
        wanted.sun_azimuth = options->sun[0];
        wanted.sun_elevation = options->sun[1];
        wanted.turbidity = options->turbidity;
    } else if (!strcmp(options->env, "sky")) {
        if (!shown->generated)
            return app_fail(error, "env: only the showcase has a sky");
        wanted = shown->sky;
    } else if (strcmp(options->env, "none") != 0) {
        if (!find_texture(shown, options, error))
            return false;
        wanted.source = PEN_ENVIRONMENT_TEXTURE;
        wanted.texture = shown->environments[0].texture;
        wanted.intensity = 1;
    }
    if (!options->env_intensity_auto)
        wanted.intensity = options->env_intensity;
    wanted.rotation = options->env_rotation +
                      (wanted.source == PEN_ENVIRONMENT_STUDIO ? studio_turn(shown, options) : 0);
    memcpy(wanted.ambient, options->ambient, sizeof wanted.ambient);
    /* An environment that the program has set itself stays until the options ask for another. */
    if (shown->shares_scene)
        now = shown->environment;
    else
        pen_scene_get_environment(shown->scene, &now);
    if (memcmp(&now, &wanted, sizeof now) != 0 && // NOLINT: the bits are what is compared
        !app_check(pen_scene_set_environment(shown->scene, &wanted), error))
        return false;
    shown->environment = wanted;
    return true;
}
