#include "scene/animation.h"

#include "scene/rig.h"

#include <math.h>
#include <string.h>

typedef struct channel {
    pen_target target;
    pen_curve curve;
    uint32_t property;
} channel;

/* A target, once, however many channels animate it. */
typedef struct property {
    pen_target target;
    size_t rest;     /* its values in `rest_values` */
    uint32_t driver; /* the channel that the pose being set takes it from, or PEN_INDEX_NONE */
    bool posed;      /* it is not at rest */
} property;

typedef struct clip {
    char *name;
    float seconds;
    uint32_t first_channel, channel_count;
} clip;

struct pen_timeline {
    PEN_ARRAY(clip) clips;
    PEN_ARRAY(channel) channels;
    PEN_ARRAY(property) properties;
    PEN_ARRAY(float *) keys;
    size_t *key_users; /* once the timeline has been copied: how many share the keys */
    PEN_ARRAY(float) rest_values;
    PEN_ARRAY(float) sample;           /* room for the widest target */
    PEN_ARRAY(pen_emission) emissions; /* by material */
};

void pen_timeline_free(pen_timeline *timeline) {
    if (!timeline)
        return;
    for (size_t i = 0; i < timeline->clips.count; i++)
        free(timeline->clips.items[i].name);
    if (!timeline->key_users || !--*timeline->key_users) {
        for (size_t i = 0; i < timeline->keys.count; i++)
            free(timeline->keys.items[i]);
        free(timeline->key_users);
    }
    free(timeline->clips.items);
    free(timeline->channels.items);
    free(timeline->properties.items);
    free(timeline->keys.items);
    free(timeline->rest_values.items);
    free(timeline->sample.items);
    free(timeline->emissions.items);
    free(timeline);
}

/* ---- Reading and writing targets */

/* A copy of the struct that a target lies in, where that belongs to the scene. */
typedef union borrowed {
    pen_material_desc material;
    pen_map_desc map;
    pen_light_desc light;
} borrowed;

/* The struct that holds a target, or NULL if the user has removed it. */
static void *open_target(pen_model *model, const pen_target *target, uint32_t index,
                         borrowed *copy) {
    pen_scene *scene = model->scene;
    switch (target->kind) {
    case PEN_TARGET_NODE:
        return &model->nodes.items[index].pose;
    case PEN_TARGET_WEIGHTS:
        return &model->rig->weights.items[index];
    case PEN_TARGET_EMISSION:
        return &model->timeline->emissions.items[index];
    case PEN_TARGET_CAMERA:
        return &model->cameras.items[index].desc;
    case PEN_TARGET_MATERIAL:
        copy->material.struct_size = sizeof copy->material;
        pen_scene_get_material(scene, model->materials.items[index], &copy->material);
        return copy;
    case PEN_TARGET_MAP:
        copy->map.struct_size = sizeof copy->map;
        pen_scene_get_material_map(scene, model->materials.items[index], target->slot, &copy->map);
        return copy->map.texture.value ? copy : NULL;
    case PEN_TARGET_LIGHT:
        if (!pen_pool_find(&scene->lights, model->lights.items[index].id.value))
            return NULL;
        copy->light.struct_size = sizeof copy->light;
        pen_scene_get_light(scene, model->lights.items[index].id, &copy->light);
        return copy;
    }
    return NULL;
}

static void apply_emission(pen_model *model, uint32_t index) {
    const pen_emission *emission = &model->timeline->emissions.items[index];
    pen_material_desc desc = {.struct_size = sizeof desc};
    pen_scene_get_material(model->scene, model->materials.items[index], &desc);
    for (int i = 0; i < 3; i++)
        desc.emissive[i] = fminf(emission->color[i] * emission->strength, FLT_MAX);
    pen_scene_set_material(model->scene, model->materials.items[index], &desc);
}

static void commit_target(pen_model *model, const pen_target *target, uint32_t index,
                          const borrowed *copy) {
    pen_scene *scene = model->scene;
    switch (target->kind) {
    case PEN_TARGET_NODE:
        model->nodes.items[index].moved |= target->offset != offsetof(pen_node_pose, visible);
        break;
    case PEN_TARGET_EMISSION:
        apply_emission(model, index);
        break;
    case PEN_TARGET_MATERIAL:
        pen_scene_set_material(scene, model->materials.items[index], &copy->material);
        break;
    case PEN_TARGET_MAP:
        pen_scene_set_material_map(scene, model->materials.items[index], target->slot, &copy->map);
        break;
    case PEN_TARGET_LIGHT:
        pen_scene_set_light(scene, model->lights.items[index].id, &copy->light);
        break;
    case PEN_TARGET_WEIGHTS:
    case PEN_TARGET_CAMERA:
        break;
    }
}

/* An unchanged value touches nothing, so that a held pose uploads nothing and can converge. */
static void write_target(pen_model *model, const pen_target *target, const float *values) {
    size_t size = target->width * sizeof *values;
    for (uint32_t i = 0; i < PEN_MAX(target->copies, 1); i++) {
        borrowed copy;
        char *holder = open_target(model, target, target->index + i, &copy);
        if (!holder || !memcmp(holder + target->offset, (const char *)values, size))
            continue;
        memcpy(holder + target->offset, values, size);
        commit_target(model, target, target->index + i, &copy);
    }
}

/* ---- Building */

static pen_result ensure_timeline(pen_model *model) {
    if (!model->timeline)
        model->timeline = calloc(1, sizeof *model->timeline);
    return model->timeline ? PEN_OK : pen_out_of_memory();
}

pen_result pen_model_add_animation(pen_model *model, const char *name, float seconds) {
    PEN_TRY(ensure_timeline(model));
    pen_timeline *timeline = model->timeline;
    PEN_TRY(PEN_RESERVE(timeline->clips, timeline->clips.count + 1));
    clip added = {strdup(name ? name : ""), seconds, (uint32_t)timeline->channels.count, 0};
    if (!added.name)
        return pen_out_of_memory();
    timeline->clips.items[timeline->clips.count++] = added;
    model->animation_count++;
    return PEN_OK;
}

pen_result pen_model_add_channel(pen_model *model, const pen_target *target,
                                 const pen_curve *curve) {
    pen_timeline *timeline = model->timeline;
    PEN_TRY(PEN_RESERVE(timeline->sample, target->width));
    PEN_TRY(PEN_PUSH(timeline->channels, (channel){*target, *curve, PEN_INDEX_NONE}));
    timeline->clips.items[timeline->clips.count - 1].channel_count++;
    return PEN_OK;
}

pen_result pen_model_adopt_keys(pen_model *model, float *keys) {
    pen_result result = ensure_timeline(model);
    if (!result)
        result = PEN_PUSH(model->timeline->keys, keys);
    if (result)
        free(keys);
    return result;
}

pen_result pen_model_set_emission(pen_model *model, uint32_t material, pen_emission emission) {
    PEN_TRY(ensure_timeline(model));
    PEN_TRY(PEN_RESERVE(model->timeline->emissions, model->materials.count));
    model->timeline->emissions.items[material] = emission;
    return PEN_OK;
}

static int compare_targets(const void *first, const void *second) {
    const pen_target *a = &(*(channel *const *)first)->target;
    const pen_target *b = &(*(channel *const *)second)->target;
    const uint32_t keys[][2] = {{a->kind, b->kind},
                                {a->index, b->index},
                                {a->slot, b->slot},
                                {a->offset, b->offset},
                                {a->width, b->width}};
    for (size_t i = 0; i < PEN_COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static pen_result add_property(pen_model *model, const pen_target *target) {
    pen_timeline *timeline = model->timeline;
    size_t rest = timeline->rest_values.count;
    PEN_TRY(PEN_RESERVE(timeline->rest_values, rest + target->width));
    timeline->rest_values.count += target->width;
    borrowed copy;
    const char *holder = open_target(model, target, target->index, &copy);
    if (holder)
        memcpy(timeline->rest_values.items + rest, holder + target->offset,
               target->width * sizeof(float));
    else
        memset(timeline->rest_values.items + rest, 0, target->width * sizeof(float));
    return PEN_PUSH(timeline->properties, (property){*target, rest, PEN_INDEX_NONE, false});
}

pen_result pen_model_finish_animations(pen_model *model) {
    pen_timeline *timeline = model->timeline;
    if (!timeline || !timeline->channels.count)
        return PEN_OK;
    size_t count = timeline->channels.count;
    channel **sorted = calloc(count, sizeof *sorted);
    if (!sorted)
        return pen_out_of_memory();
    for (size_t i = 0; i < count; i++)
        sorted[i] = &timeline->channels.items[i];
    qsort(sorted, count, sizeof *sorted, compare_targets);
    pen_result result = PEN_OK;
    for (size_t i = 0; i < count && !result; i++) {
        if (!i || compare_targets(&sorted[i - 1], &sorted[i]))
            result = add_property(model, &sorted[i]->target);
        sorted[i]->property = (uint32_t)timeline->properties.count - 1;
    }
    free(sorted);
    return result;
}

pen_result pen_model_copy_animations(pen_model *copy, const pen_model *model) {
    pen_timeline *from = model->timeline;
    if (!from)
        return PEN_OK;
    PEN_TRY(ensure_timeline(copy));
    pen_timeline *to = copy->timeline;
    if (!from->key_users) {
        if (!(from->key_users = malloc(sizeof *from->key_users)))
            return pen_out_of_memory();
        *from->key_users = 1;
    }
    to->key_users = from->key_users;
    ++*to->key_users;
    for (size_t i = 0; i < from->clips.count; i++) {
        const clip *original = &from->clips.items[i];
        PEN_TRY(pen_model_add_animation(copy, original->name, original->seconds));
        to->clips.items[i].first_channel = original->first_channel;
        to->clips.items[i].channel_count = original->channel_count;
    }
    PEN_TRY(PEN_COPY(to->keys, from->keys));
    PEN_TRY(PEN_COPY(to->channels, from->channels));
    PEN_TRY(PEN_COPY(to->properties, from->properties));
    PEN_TRY(PEN_COPY(to->rest_values, from->rest_values));
    PEN_TRY(PEN_RESERVE(to->sample, from->sample.capacity));
    PEN_TRY(PEN_RESERVE(to->emissions, from->emissions.capacity));
    if (from->emissions.capacity)
        memcpy(to->emissions.items, from->emissions.items,
               from->emissions.capacity * sizeof(pen_emission));
    return PEN_OK;
}

/* ---- Playing */

static pen_result check_animation(const pen_model *model, uint32_t index) {
    uint32_t count = model->animation_count;
    return index < count ? PEN_OK
                         : pen_invalid("there is no animation %u: the model has %u", index, count);
}

pen_result pen_scene_get_model_animation(const pen_scene *scene, pen_model_id id, uint32_t index,
                                         const char **name, float *seconds) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    PEN_TRY(check_animation(model, index));
    if (name)
        *name = model->timeline->clips.items[index].name;
    if (seconds)
        *seconds = model->timeline->clips.items[index].seconds;
    return PEN_OK;
}

/* Lets a clip drive its properties, unless another already drives one of them. */
static void offer_clip(pen_timeline *timeline, const clip *offered) {
    uint32_t end = offered->first_channel + offered->channel_count;
    property *properties = timeline->properties.items;
    for (uint32_t i = offered->first_channel; i < end; i++)
        if (properties[timeline->channels.items[i].property].driver != PEN_INDEX_NONE)
            return;
    for (uint32_t i = offered->first_channel; i < end; i++)
        properties[timeline->channels.items[i].property].driver = i;
}

static void drive(pen_model *model, const channel *driver, float seconds) {
    const pen_target *target = &driver->target;
    float *values = model->timeline->sample.items;
    pen_curve_sample(&driver->curve, target->width, target->is_rotation, seconds, values);
    for (uint32_t i = 0; i < target->width; i++) {
        float value = driver->curve.scale * values[i] + driver->curve.bias;
        values[i] = fminf(fmaxf(value, target->least), target->most);
    }
    write_target(model, target, values);
}

/* Properties go to rest first, since one may be a part of another that is now driven. */
static void pose_properties(pen_model *model, float seconds) {
    pen_timeline *timeline = model->timeline;
    for (size_t i = 0; i < timeline->properties.count; i++) {
        const property *each = &timeline->properties.items[i];
        if (each->posed && each->driver == PEN_INDEX_NONE)
            write_target(model, &each->target, timeline->rest_values.items + each->rest);
    }
    for (size_t i = 0; i < timeline->properties.count; i++) {
        property *each = &timeline->properties.items[i];
        each->posed = each->driver != PEN_INDEX_NONE;
        if (each->posed)
            drive(model, &timeline->channels.items[each->driver], seconds);
        each->driver = PEN_INDEX_NONE;
    }
}

pen_result pen_scene_set_model_pose(pen_scene *scene, pen_model_id id, uint32_t animation,
                                    float seconds) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    if (animation != PEN_INDEX_NONE && animation != PEN_INDEX_ALL)
        PEN_TRY(check_animation(model, animation));
    if (isnan(seconds))
        return pen_invalid("seconds is NaN");
    if (!model->timeline)
        return PEN_OK;
    for (uint32_t i = 0; i < model->timeline->clips.count; i++)
        if (animation == i || animation == PEN_INDEX_ALL)
            offer_clip(model->timeline, &model->timeline->clips.items[i]);
    pose_properties(model, fmaxf(seconds, 0));
    pen_model_update(model);
    return PEN_OK;
}
