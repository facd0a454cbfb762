/* The public loading calls: they read a file, tell its format and hand it to an importer. */
#include "base/desc.h"
#include "import/budget.h"
#include "import/confine.h"
#include "import/disk.h"
#include "import/exif.h"
#include "import/formats.h"
#include "import/ies.h"
#include "import/image.h"
#include "import/mesh/repair.h"
#include "scene/model.h"

#include <string.h>

static pen_result begin(pen_import *import, pen_scene *scene, const char *name,
                        const pen_load_desc *desc) {
    *import = (pen_import){.scene = scene, .name = name, .cancel.outer = pen_cancel_current()};
    if (!scene || !name)
        return pen_invalid("%s is NULL", scene ? "path" : "scene");
    if (desc)
        PEN_TRY(PEN_DESC_READ(pen_load_desc, &import->desc, desc));
    if (import->desc.flags & ~(uint32_t)(PEN_LOAD_STRICT | PEN_LOAD_UPRIGHT))
        return pen_invalid("pen_load_desc.flags has a bit that is no PEN_LOAD_*");
    PEN_TRY(pen_confine_begin(import));
    import->cancel = (pen_cancel_scope){
        .progress = import->desc.progress, .user = import->desc.user, .quiet_ms = 100};
    pen_cancel_begin(&import->cancel);
    return pen_import_progress(import, 0);
}

static pen_result finish(pen_import *import, pen_result result) {
    if (result && import->cancel.interrupted)
        result = pen_import_poll(import);
    pen_cancel_end(&import->cancel);
    pen_import_close_budget(import);
    pen_folders_free(import->folders);
    free(import->real_root);
    return result;
}

static pen_result read_own_file(const pen_import *import, pen_bytes *file) {
    bool missing;
    pen_result result = pen_import_read_exactly(import, import->name, file, &missing);
    return result ? pen_import_fail(import, result, "%s", pen_last_error()) : PEN_OK;
}

static pen_result check_uv_sets(pen_import *import, pen_model_id id) {
    const pen_scene *scene = import->scene;
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    for (size_t i = 0; i < model->instances.count; i++) {
        const pen_instance *part =
            pen_pool_find(&scene->instances, model->instances.items[i].value);
        const pen_mesh *mesh = pen_pool_find(&scene->meshes, part->desc.mesh.value);
        const pen_material *material = pen_pool_find(&scene->materials, part->desc.material.value);
        if (!material || !material->maps || mesh->topology != PEN_TOPOLOGY_TRIANGLES)
            continue;
        for (const pen_map_desc *map = material->maps; map < material->maps + PEN_MAP_SLOT_COUNT;
             map++)
            if (map->texture.value && !mesh->uvs[map->uv_set])
                return pen_import_warn(import, PEN_ERROR_BAD_FILE,
                                       "%.100s%sa mesh lacks the coordinates of its texture (set "
                                       "%u), which shows as one colour",
                                       material->name ? material->name : "",
                                       material->name ? ": " : "", map->uv_set);
    }
    return PEN_OK;
}

/* One black part may be meant, but not under a texture, and not where there is nothing else. */
static pen_result check_colors(pen_import *import, const pen_model *model) {
    const pen_scene *scene = import->scene;
    const pen_mesh *suspect = NULL, *mesh = NULL;
    bool black = false, all_black = true;
    for (size_t i = 0; i < model->parts.count && !suspect; i++) {
        const pen_part *part = &model->parts.items[i];
        const pen_instance *instance =
            pen_pool_find(&scene->instances, model->instances.items[part->first_instance].value);
        const pen_material *material = pen_pool_find(&scene->materials, part->material.value);
        const pen_mesh *next = pen_pool_find(&scene->meshes, instance->desc.mesh.value);
        if (next != mesh)
            black = next->colors && next->topology == PEN_TOPOLOGY_TRIANGLES &&
                    pen_colors_are_black(next->colors, next->vertex_count);
        mesh = next;
        all_black &= black;
        if (black && material && material->maps && material->maps[PEN_MAP_BASE_COLOR].texture.value)
            suspect = mesh;
        PEN_TRY(pen_import_poll(import));
    }
    if (!suspect && !(all_black && mesh))
        return PEN_OK;
    return pen_import_warn(
        import, PEN_ERROR_BAD_FILE,
        "a mesh's vertex colours are all black, and multiply its %s: export it without them",
        suspect ? "texture" : "material's colour");
}

static pen_result complete_model(pen_import *import, pen_model_id id) {
    pen_model *model;
    PEN_TRY(pen_model_find(import->scene, id, &model));
    model->free_allowance_used = pen_import_free_allowance_used(import);
    PEN_TRY(pen_scene_set_name(import->scene, id.value, import->name));
    return check_colors(import, model);
}

static pen_result import_model(pen_import *import, const uint8_t *bytes, size_t size,
                               pen_model_id *id) {
    const pen_file_format *format = pen_identify(bytes, size, import->name);
    if (format && format->is_hollow)
        return pen_import_fail(import, PEN_ERROR_BAD_FILE, "it is %s", format->what);
    if (!format || !format->import)
        return pen_import_fail(import, PEN_ERROR_UNSUPPORTED,
                               "not a glTF, GLB, OBJ, STL or PLY model; it is %s",
                               format ? format->what : "in no format that Penumbra knows");
    import->names_are_uris = format->names_are_uris;
    pen_model_id model = {0};
    pen_import_open_budget(import, size);
    pen_result result = format->import(import, bytes, size, &model);
    if (!result)
        result = check_uv_sets(import, model);
    if (!result)
        result = complete_model(import, model);
    if (!result && import->cancel.interrupted)
        result = PEN_ERROR_CANCELLED;
    if (result && model.value)
        pen_scene_remove_model(import->scene, model);
    if (!result && id)
        *id = model;
    return result;
}

pen_result pen_scene_load_file(pen_scene *scene, const char *path, const pen_load_desc *desc,
                               pen_model_id *id) {
    pen_import import;
    pen_result result = begin(&import, scene, path, desc);
    if (!result)
        result = read_own_file(&import, &import.file);
    if (!result)
        result = import_model(&import, import.file.data, import.file.size, id);
    free(import.file.data);
    return finish(&import, result);
}

pen_result pen_scene_load_memory(pen_scene *scene, const void *bytes, size_t size, const char *name,
                                 const pen_load_desc *desc, pen_model_id *id) {
    if (!bytes && size)
        return pen_invalid("bytes is NULL");
    pen_import import;
    pen_result result = begin(&import, scene, name ? name : "(memory)", desc);
    import.from_memory = true;
    if (!result && size > PEN_LARGEST_FILE)
        result = pen_import_fail(&import, PEN_ERROR_LIMIT, "it is larger than 4 GiB");
    if (!result)
        result = import_model(&import, bytes, size, id);
    return finish(&import, result);
}

static pen_result import_texture(pen_import *import, const uint8_t *bytes, size_t size,
                                 uint32_t flags, pen_texture_id *id) {
    if (!id)
        return pen_invalid("id is NULL");
    pen_pixels pixels;
    pen_result result = pen_image_decode(bytes, size, &pixels);
    if (result)
        return pen_import_fail(import, result, "%s", pen_last_error());
    if (import->desc.flags & PEN_LOAD_UPRIGHT)
        result = pen_exif_turn_upright(bytes, size, &pixels);
    if (!result)
        result = pen_import_progress(import, 1);
    if (result) {
        free(pixels.data);
        return result;
    }
    if (pixels.format != PEN_FORMAT_RGBA8)
        flags &= ~(uint32_t)PEN_TEXTURE_SRGB; /* the caller cannot know which kind a file is */
    pen_texture_desc texture = pen_pixels_desc(&pixels, flags, import->name);
    return pen_scene_adopt_texture(import->scene, &texture, id);
}

pen_result pen_scene_load_texture(pen_scene *scene, const char *path, uint32_t flags,
                                  const pen_load_desc *desc, pen_texture_id *id) {
    pen_import import;
    pen_result result = begin(&import, scene, path, desc);
    if (!result)
        result = read_own_file(&import, &import.file);
    if (!result)
        result = import_texture(&import, import.file.data, import.file.size, flags, id);
    free(import.file.data);
    return finish(&import, result);
}

pen_result pen_scene_load_texture_memory(pen_scene *scene, const void *bytes, size_t size,
                                         const char *name, uint32_t flags,
                                         const pen_load_desc *desc, pen_texture_id *id) {
    if (!bytes && size)
        return pen_invalid("bytes is NULL");
    pen_import import;
    pen_result result = begin(&import, scene, name ? name : "(memory)", desc);
    return finish(&import, result ? result : import_texture(&import, bytes, size, flags, id));
}

static pen_result import_profile(pen_import *import, const uint8_t *bytes, size_t size,
                                 pen_profile_id *id) {
    if (!id)
        return pen_invalid("id is NULL");
    pen_profile profile;
    const char *warning;
    pen_result result = pen_ies_read(bytes, size, &profile, &warning);
    if (result)
        return pen_import_fail(import, result, "%s", pen_last_error());
    if (warning && (result = pen_import_warn(import, PEN_ERROR_UNSUPPORTED, "%s", warning))) {
        pen_profile_release(&profile);
        return result;
    }
    return pen_scene_adopt_profile(import->scene, &profile, import->name, id);
}

pen_result pen_scene_load_profile(pen_scene *scene, const char *path, const pen_load_desc *desc,
                                  pen_profile_id *id) {
    pen_import import;
    pen_result result = begin(&import, scene, path, desc);
    if (!result)
        result = read_own_file(&import, &import.file);
    if (!result)
        result = import_profile(&import, import.file.data, import.file.size, id);
    free(import.file.data);
    return finish(&import, result);
}

pen_result pen_scene_load_profile_memory(pen_scene *scene, const void *bytes, size_t size,
                                         const char *name, const pen_load_desc *desc,
                                         pen_profile_id *id) {
    if (!bytes && size)
        return pen_invalid("bytes is NULL");
    pen_import import;
    pen_result result = begin(&import, scene, name ? name : "(memory)", desc);
    return finish(&import, result ? result : import_profile(&import, bytes, size, id));
}
