/* Finds a model's cameras, animations and variants by name or index. */
#include "stage_private.h"

#include <stdlib.h>
#include <string.h>

static uint32_t count_parts(const staged_model *model, part_kind kind) {
    return kind == PART_CAMERA      ? model->info.camera_count
           : kind == PART_ANIMATION ? model->info.animation_count
                                    : model->info.variant_count;
}

static const char *part_name(const stage *shown, const staged_model *model, part_kind kind,
                             uint32_t index) {
    const char *name = NULL;
    if (kind == PART_CAMERA)
        pen_scene_get_model_camera(shown->scene, model->id, index, &name, NULL);
    else if (kind == PART_ANIMATION)
        pen_scene_get_model_animation(shown->scene, model->id, index, &name, NULL);
    else
        pen_scene_get_model_variant(shown->scene, model->id, index, &name);
    return name ? name : "";
}

uint32_t parts_find(const stage *shown, const staged_model *model, part_kind kind,
                    const char *name) {
    uint32_t count = count_parts(model, kind), camera = PEN_INDEX_NONE;
    if (kind == PART_CAMERA && count)
        pen_scene_find_model_camera(shown->scene, model->id, name, &camera);
    if (camera != PEN_INDEX_NONE)
        return camera;
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(part_name(shown, model, kind, i), name))
            return i;
    if (name[strspn(name, "0123456789")])
        return PEN_INDEX_NONE;
    unsigned long long index = strtoull(name, NULL, 10);
    return index < count ? (uint32_t)index : PEN_INDEX_NONE;
}

bool parts_refuse(const stage *shown, part_kind kind, const char *name, app_error *error) {
    enum { MOST_LISTED = 12 };
    static const char *const nouns[] = {"camera", "animation", "variant"};
    const char *owner = shown->models.count == 1 && shown->models.items[0].path
                            ? shown->models.items[0].path
                            : "the scene";
    app_set_error(error, "%s has no %s \"%s\"; it has", owner, nouns[kind], name);
    size_t listed = 0;
    for (size_t m = 0; m < shown->models.count; m++) {
        const staged_model *model = &shown->models.items[m];
        for (uint32_t i = 0; i < count_parts(model, kind); i++, listed++) {
            if (listed == MOST_LISTED)
                return app_fail(error, "%s, ...", error->text);
            const char *other = part_name(shown, model, kind, i);
            app_set_error(error, *other ? "%s%s %u \"%.60s\"" : "%s%s %u%s", error->text,
                          listed ? "," : "", i, other);
        }
    }
    return app_fail(error, "%s%s", error->text, listed ? "" : " none");
}
