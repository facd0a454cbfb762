/* `penumbra info`: the adapters, or what a file holds. */
#include "commands.h"
#include "console.h"
#include "device.h"
#include "params_json.h"
#include "showcase_stage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct info_flags {
    uint32_t json;
    render_options options;
} info_flags;

#define FIELD(field) PARAM_FIELD(info_flags, field)

static const param rows[] = {
    {"json", PARAM_SWITCH, FIELD(json), .help = "Print JSON"},
    {"scene", PARAM_TEXT, FIELD(options.scene), .placeholder = "NAME|INDEX",
     .help = "Which of a glTF file's scenes to describe"},
    {"strict", PARAM_SWITCH, FIELD(options.strict), .help = "Treat a file's warnings as errors"},
    {"asset-root", PARAM_PATH, FIELD(options.asset_root), .placeholder = "DIR",
     .help = "Read nothing outside this folder"},
};
static const param_table info_params = PARAM_TABLE("option", rows);

/* ---- Adapters ---- */

static void print_text_member(const char *key, const char *text) {
    printf("\"%s\": ", key);
    json_write_string(text, stdout);
}

static bool describe_adapters(bool json, app_error *error) {
    pen_adapter_info adapters[64];
    for (size_t i = 0; i < APP_COUNT_OF(adapters); i++)
        adapters[i] = (pen_adapter_info){.struct_size = sizeof *adapters};
    size_t count;
    if (!app_check(pen_list_adapters(adapters, APP_COUNT_OF(adapters), &count), error))
        return false;
    if (json)
        printf("{\n  \"version\": \"%s\",\n  \"adapters\": [", pen_version());
    else
        puts(count ? "Adapters, best first:" : "There is no adapter: install a Vulkan driver.");
    for (size_t i = 0; i < count && i < APP_COUNT_OF(adapters); i++) {
        const pen_adapter_info *info = &adapters[i];
        if (!json) {
            printf("  %zu  %s (%s, %s, %s)\n", i, info->name, adapter_kind_name(info),
                   info->backend, info->driver);
            continue;
        }
        printf("%s\n    {\"index\": %zu, ", i ? "," : "", i);
        print_text_member("name", info->name);
        printf(", \"kind\": \"%s\", \"backend\": \"%s\", ", adapter_kind_name(info), info->backend);
        print_text_member("driver", info->driver);
        putchar('}');
    }
    if (json)
        puts("\n  ]\n}");
    return true;
}

/* ---- Lists, in either form ---- */

enum { MOST_LISTED_IN_TEXT = 20 };

typedef struct listing {
    bool json;
    const char *key, *heading;
    size_t count;
} listing;

/* Begins an entry, and tells whether the caller should go on to print it. */
static bool list_next(listing *list) {
    size_t index = list->count++;
    if (list->json && !index)
        printf(",\n  \"%s\": [", list->key);
    if (list->json)
        printf("%s\n    ", index ? "," : "");
    else if (!index)
        printf("%s:\n", list->heading);
    return list->json || index < MOST_LISTED_IN_TEXT;
}

/* Prints an entry up to its name. Follow it with more, and then with list_end_entry(). */
static bool list_named(listing *list, size_t index, const char *name) {
    if (!list_next(list))
        return false;
    if (list->json) {
        printf("{\"index\": %zu, ", index);
        print_text_member("name", name);
    } else {
        printf("  %zu  ", index);
        console_write_text(*name ? name : "(no name)", stdout);
    }
    return true;
}

static void list_end_entry(const listing *list) {
    putchar(list->json ? '}' : '\n');
}

static void list_end(const listing *list) {
    if (list->json && list->count)
        fputs("\n  ]", stdout);
    else if (list->json)
        printf(",\n  \"%s\": []", list->key);
    else if (list->count > MOST_LISTED_IN_TEXT)
        printf("  and %zu more, which --json lists\n", list->count - MOST_LISTED_IN_TEXT);
}

static void list_values(const listing *list, const param_table *table, const void *values,
                        param_set which) {
    if (list->json) {
        fputs(", ", stdout);
        params_write_json(table, values, which, ", ", stdout);
        return;
    }
    char text[PARAM_TEXT_MAX];
    putchar(':');
    for (const param *row = table->rows; row < table->rows + table->count; row++)
        if (which & param_bit(table, row))
            printf(" %s=%s", row->name, param_format(row, values, text));
}

/* ---- Files ---- */

static bool list_lights(const pen_scene *scene, size_t count, bool json, app_error *error) {
    pen_light_id *ids = calloc(count + 1, sizeof *ids);
    if (!ids)
        return app_fail(error, "out of memory");
    pen_scene_list_lights(scene, ids, count);
    listing list = {json, "lights", "Lights", 0};
    for (size_t i = 0; i < count; i++) {
        pen_light_desc light = {.struct_size = sizeof light};
        pen_scene_get_light(scene, ids[i], &light);
        if (!list_named(&list, i, pen_scene_get_name(scene, ids[i].value)))
            continue;
        light_spec spec = light_spec_describe(&light);
        list_values(&list, &light_params, &spec, spec.given);
        list_end_entry(&list);
    }
    list_end(&list);
    free(ids);
    return true;
}

static bool list_materials(const pen_scene *scene, size_t count, bool json, app_error *error) {
    pen_material_id *ids = calloc(count + 1, sizeof *ids);
    if (!ids)
        return app_fail(error, "out of memory");
    pen_scene_list_materials(scene, ids, count);
    listing list = {json, "materials", "Materials", 0};
    for (size_t i = 0; i < count; i++) {
        pen_material_desc material = {.struct_size = sizeof material};
        pen_scene_get_material(scene, ids[i], &material);
        if (!list_named(&list, i, pen_scene_get_name(scene, ids[i].value)))
            continue;
        list_values(&list, &material_params, &material,
                    json ? PARAM_SET_ALL
                         : params_bit(&material_params, "shading") |
                               params_bit(&material_params, "alpha-mode"));
        list_end_entry(&list);
    }
    list_end(&list);
    free(ids);
    return true;
}

/* Each lists one of a model's parts, and gives false when the model has no more. */
typedef bool (*part_lister)(listing *list, const pen_scene *scene, pen_model_id model,
                            uint32_t index);

static bool list_camera(listing *list, const pen_scene *scene, pen_model_id model, uint32_t index) {
    const char *name;
    pen_camera_desc camera = {.struct_size = sizeof camera};
    if (pen_scene_get_model_camera(scene, model, index, &name, &camera))
        return false;
    if (!list_named(list, index, name))
        return true;
    render_options options;
    options_init(&options);
    options_set_camera(&options, &camera);
    bool flat = camera.projection == PEN_PROJECTION_ORTHOGRAPHIC;
    list_values(list, &option_params, &options,
                params_bit(&option_params, "eye") | params_bit(&option_params, "target") |
                    params_bit(&option_params, "up") | params_bit(&option_params, "projection") |
                    params_bit(&option_params, flat ? "ortho-height" : "fov"));
    list_end_entry(list);
    return true;
}

static bool list_animation(listing *list, const pen_scene *scene, pen_model_id model,
                           uint32_t index) {
    const char *name;
    float seconds;
    if (pen_scene_get_model_animation(scene, model, index, &name, &seconds))
        return false;
    if (list_named(list, index, name)) {
        printf(list->json ? ", \"seconds\": %g" : ": %g s", seconds);
        list_end_entry(list);
    }
    return true;
}

static bool list_variant(listing *list, const pen_scene *scene, pen_model_id model,
                         uint32_t index) {
    const char *name;
    if (pen_scene_get_model_variant(scene, model, index, &name))
        return false;
    if (list_named(list, index, name))
        list_end_entry(list);
    return true;
}

static void list_parts(const stage *shown, listing list, part_lister list_part) {
    for (size_t m = 0; m < stage_model_count(shown); m++)
        for (uint32_t i = 0; list_part(&list, stage_scene(shown), stage_model_id(shown, m), i);)
            i++;
    list_end(&list);
}

static void print_counts(const stage *shown, const pen_scene_info *info, bool json) {
    uint64_t nodes = 0, scenes = 0;
    for (size_t i = 0; i < stage_model_count(shown); i++) {
        pen_model_info model = {.struct_size = sizeof model};
        pen_scene_get_model_info(stage_scene(shown), stage_model_id(shown, i), &model);
        nodes += model.node_count, scenes += model.scene_count;
    }
    const struct {
        const char *key, *label;
        uint64_t count;
    } counts[] = {{"triangle_count", "Triangles", info->triangle_count},
                  {"mesh_count", "Meshes", info->mesh_count},
                  {"instance_count", "Instances", info->instance_count},
                  {"material_count", "Materials", info->material_count},
                  {"texture_count", "Textures", info->texture_count},
                  {"light_count", "Lights", info->light_count},
                  {"node_count", "Nodes", nodes},
                  {"scene_count", "Scenes", scenes}};
    for (size_t i = 0; i < APP_COUNT_OF(counts); i++)
        printf(json ? ",\n  \"%s\": %" PRIu64 : "  %-10s %" PRIu64 "\n",
               json ? counts[i].key : counts[i].label, counts[i].count);
    fputs(json ? ",\n  \"bounds\": {\"min\": " : "  Bounds     ", stdout);
    json_write_floats(info->bounds_min, 3, stdout);
    fputs(json ? ", \"max\": " : " to ", stdout);
    json_write_floats(info->bounds_max, 3, stdout);
    fputs(json ? "}" : "\n", stdout);
}

typedef APP_LIST(char *) warning_list;

static void keep_warning(void *user, uint32_t level, const char *message) {
    warning_list *warnings = user;
    char *copy = level == PEN_LOG_INFO ? NULL : strdup(message);
    app_error error;
    if (!copy || !APP_PUSH(*warnings, &error, copy)) {
        console_log(NULL, level, message);
        free(copy);
    }
}

static void list_warnings(const warning_list *warnings, bool json) {
    listing list = {json, "warnings", NULL, 0};
    if (!json)
        puts(warnings->count ? "Not supported, missing or mended:" : "All of it is supported.");
    for (size_t i = 0; i < warnings->count; i++) {
        if (json) {
            list_next(&list);
            json_write_string(warnings->items[i], stdout);
        } else {
            fputs("  ", stdout);
            console_write_text(warnings->items[i], stdout);
            putchar('\n');
        }
    }
    list_end(&list);
}

static bool print_stage(const stage *shown, const char *path, const warning_list *warnings,
                        bool json, app_error *error) {
    pen_scene_info info = {.struct_size = sizeof info};
    pen_scene_get_info(stage_scene(shown), &info);
    if (json) {
        fputs("{\n  ", stdout);
        print_text_member("file", path);
    } else {
        console_write_text(path, stdout);
        putchar('\n');
    }
    print_counts(shown, &info, json);
    list_parts(shown, (listing){json, "cameras", "Cameras", 0}, list_camera);
    list_parts(shown, (listing){json, "animations", "Animations", 0}, list_animation);
    list_parts(shown, (listing){json, "variants", "Variants", 0}, list_variant);
    bool ok = list_lights(stage_scene(shown), info.light_count, json, error) &&
              list_materials(stage_scene(shown), info.material_count, json, error);
    list_warnings(warnings, json);
    fputs(json ? "\n}\n" : "", stdout);
    return ok;
}

static bool describe_file(const char *path, const info_flags *flags, app_error *error) {
    setup wanted;
    setup_init(&wanted);
    wanted.given = params_compare(&option_params, &wanted.options, &flags->options);
    wanted.options = flags->options;
    warning_list warnings = {0};
    pen_load_desc hooks = {.struct_size = sizeof hooks, .log = keep_warning, .user = &warnings};
    stage *shown = showcase_stage_create(&hooks, error);
    render_options options;
    bool ok = shown && setup_add_input(&wanted, path, error) &&
              stage_load(shown, &wanted, &options, error) &&
              print_stage(shown, path, &warnings, flags->json, error);
    for (size_t i = 0; i < warnings.count; i++)
        free(warnings.items[i]);
    free(warnings.items);
    stage_destroy(shown);
    setup_free(&wanted);
    return ok;
}

static int run(int argc, char **argv) {
    info_flags flags = {0};
    options_init(&flags.options);
    param_binding binding = {.table = &info_params, .values = &flags};
    app_error error;
    if (!params_parse_args(&binding, 1, &argc, argv, &error) ||
        (argc > 1 && !app_fail(&error, "give one file at a time")))
        return fail_usage("info", &error);
    bool ok = argc ? describe_file(*argv, &flags, &error) : describe_adapters(flags.json, &error);
    return ok ? EXIT_DONE : fail_run(&error);
}

const command command_info = {
    .name = "info",
    .usage = "[FILE] [--json]",
    .summary = "Tell what a file holds and what of it is not supported, or list the adapters",
    .tables = {&info_params},
    .run = run,
};
