/* Light from all around, and the photograph behind the scene. */
#include "stage_private.h"

#include <string.h>

/* Gives the program's own texture, or else moves the file's to the front of those that are kept,
 * loading it if it is not there. */
static bool find_texture(stage *shown, const render_options *options, const char *option,
                         pen_texture_id *id, app_error *error) {
    const param *row = params_find(&option_params, option);
    const char *path = param_path(row, options) ? param_path(row, options) : "";
    if (shown->shares_scene && (id->value = param_texture(path))) {
        pen_texture_desc own = PEN_TEXTURE_DESC_INIT;
        return app_check(pen_scene_get_texture(shown->scene, *id, &own), error);
    }
    kept_environment *kept = shown->environments;
    size_t place = 0;
    while (place < KEPT_ENVIRONMENTS - 1 && strcmp(kept[place].path, path) != 0)
        place++;
    if (!kept[place].texture.value || strcmp(kept[place].path, path) != 0) {
        pen_load_desc load = shown->hooks;
        load.flags = PEN_LOAD_UPRIGHT | (options->strict ? PEN_LOAD_STRICT : 0);
        if (shown->from_files & param_bit(&option_params, row) && *options->asset_root)
            load.asset_root = options->asset_root;
        pen_texture_id texture;
        if (!app_check(
                pen_scene_load_texture(shown->scene, path, PEN_TEXTURE_SRGB, &load, &texture),
                error))
            return false;
        if (kept[place].texture.value)
            pen_scene_remove_texture(shown->scene, kept[place].texture);
        kept[place].texture = texture;
        snprintf(kept[place].path, sizeof kept[place].path, "%s", path);
    }
    kept_environment found = kept[place];
    memmove(kept + 1, kept, place * sizeof *kept);
    kept[0] = found;
    *id = found.texture;
    return true;
}

bool photograph_load(stage *shown, const render_options *options, uint32_t size[2],
                     app_error *error) {
    if (options->background_word != PEN_BACKGROUND_IMAGE)
        return true;
    pen_texture_desc texture = PEN_TEXTURE_DESC_INIT;
    if (!find_texture(shown, options, "background", &shown->photograph, error))
        return false;
    pen_scene_get_texture(shown->scene, shown->photograph, &texture);
    if (texture.format != PEN_FORMAT_RGBA8)
        return app_fail(error,
                        "background: %s holds light, and is no photograph: give it as env, "
                        "with the background \"env\"",
                        options->background_image);
    if (size)
        size[0] = texture.width, size[1] = texture.height;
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
        if (!find_texture(shown, options, "env", &wanted.texture, error))
            return false;
        wanted.source = PEN_ENVIRONMENT_TEXTURE;
        wanted.intensity = 1;
    }
    if (!options->env_intensity_auto)
        wanted.intensity = options->env_intensity;
    wanted.rotation = options->env_rotation +
                      (wanted.source == PEN_ENVIRONMENT_STUDIO ? studio_turn(shown, options) : 0);
    wanted.up_axis = stage_z_is_up(shown, options) ? PEN_UP_Z : PEN_UP_Y;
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
