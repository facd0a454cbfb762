/* The IES files and images that lights name. Each is loaded once, however many lights share it. */
#include "stage_private.h"

#include <stdlib.h>
#include <string.h>

static bool load(stage *shown, const char *path, bool is_profile, const pen_load_desc *how,
                 uint64_t *id, app_error *error) {
    *id = 0;
    if (!*path)
        return true;
    for (size_t i = 0; i < shown->light_files.count; i++) {
        const light_file *file = &shown->light_files.items[i];
        if (file->is_profile == is_profile && !strcmp(file->path, path)) {
            *id = file->id;
            return true;
        }
    }
    pen_profile_id profile = {0};
    pen_texture_id image = {0};
    if (!app_check(is_profile
                       ? pen_scene_load_profile(shown->scene, path, how, &profile)
                       : pen_scene_load_texture(shown->scene, path, PEN_TEXTURE_SRGB, how, &image),
                   error))
        return false;
    light_file file = {strdup(path), is_profile ? profile.value : image.value, is_profile};
    *id = file.id;
    if (file.path && APP_PUSH(shown->light_files, error, file))
        return true;
    free(file.path);
    return app_out_of_memory(error);
}

bool stage_load_light_files(stage *shown, const render_options *options, light_spec *spec,
                            app_error *error) {
    pen_load_desc how = shown->hooks;
    how.flags = options->strict ? PEN_LOAD_STRICT : 0;
    if (spec->from_file && *options->asset_root)
        how.asset_root = options->asset_root;
    return (!light_spec_gives(spec, "ies") ||
            load(shown, spec->ies, true, &how, &spec->desc.profile.value, error)) &&
           (!light_spec_gives(spec, "image") ||
            load(shown, spec->image, false, &how, &spec->desc.image.value, error));
}

static bool name(const stage *shown, uint64_t id, char path[PARAM_TEXT_MAX]) {
    *path = 0;
    for (size_t i = 0; i < shown->light_files.count; i++)
        if (shown->light_files.items[i].id == id)
            snprintf(path, PARAM_TEXT_MAX, "%s", shown->light_files.items[i].path);
    return *path || !id;
}

bool stage_name_light_files(const stage *shown, light_spec *spec, app_error *error) {
    bool has_ies = name(shown, spec->desc.profile.value, spec->ies);
    bool has_image = name(shown, spec->desc.image.value, spec->image);
    return ((has_ies || !light_spec_gives(spec, "ies")) &&
            (has_image || !light_spec_gives(spec, "image"))) ||
           app_fail(error, "a light's %s has no file of its own, so a scene file cannot name it",
                    has_ies ? "image" : "IES profile");
}

void light_files_drop_unused(stage *shown) {
    size_t kept = 0;
    for (size_t i = 0; i < shown->light_files.count; i++) {
        const light_file file = shown->light_files.items[i];
        const pen_result result =
            !shown->scene     ? PEN_OK
            : file.is_profile ? pen_scene_remove_profile(shown->scene, (pen_profile_id){file.id})
                              : pen_scene_remove_texture(shown->scene, (pen_texture_id){file.id});
        if (result == PEN_ERROR_IN_USE)
            shown->light_files.items[kept++] = file;
        else
            free(file.path);
    }
    shown->light_files.count = kept;
}
