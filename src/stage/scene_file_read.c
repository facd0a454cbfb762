#include "scene_file.h"
#include "text_file.h"

#include <cglm/affine.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define TABLES(...) ((const param_table *const[]){__VA_ARGS__, NULL})

typedef struct reader {
    json_source source;
    app_error *error;
} reader;

#define refuse(in, value, ...) json_fail((in)->source, value, (in)->error, __VA_ARGS__)

static bool expect(const reader *in, pen_json value, pen_json_type type, const char *what) {
    return pen_json_type_of(value) == type ||
           refuse(in, value, "%s must be %s, not %s", what, pen_json_type_name(type),
                  pen_json_type_name(pen_json_type_of(value)));
}

static bool has_key(pen_json member, const char *key) {
    return pen_json_equals(pen_json_key(member), key);
}

/* Reads an object's members into a table's values, passing over those among `other_keys`. */
static bool read_members(const reader *in, pen_json object, const param_table *table, void *values,
                         param_set *given, const char *const *other_keys) {
    PEN_JSON_EACH (member, object) {
        size_t other = 0;
        while (other_keys && other_keys[other] && !has_key(member, other_keys[other]))
            other++;
        if (other_keys && other_keys[other])
            continue;
        char key[JSON_KEY_MAX];
        const param *row = params_find(table, json_key_text(member, key));
        if (!row)
            return json_refuse_key(in->source, member, TABLES(table), other_keys, in->error);
        if (!param_read_json(in->source, row, values, member, in->error))
            return false;
        *given |= param_bit(table, row);
    }
    return true;
}

/* ---- Lights and options ---- */

static bool read_light(const reader *in, pen_json value, setup *wanted) {
    light_spec spec = {0};
    bool ok;
    if (pen_json_type_of(value) == PEN_JSON_STRING) {
        char text[PARAM_TEXT_MAX + 1];
        pen_json_copy_string(value, text, sizeof text);
        ok = light_spec_parse(text, &spec, in->error) &&
             path_resolve(in->source.path, spec.ies, sizeof spec.ies, in->error) &&
             path_resolve(in->source.path, spec.image, sizeof spec.image, in->error);
    } else {
        if (!expect(in, value, PEN_JSON_OBJECT, "a light") ||
            !read_members(in, value, &light_params, &spec, &spec.given, NULL))
            return false;
        ok = light_spec_check(&spec, in->error);
    }
    spec.from_file = true;
    return (ok && light_list_push(&wanted->lights, &spec, in->error)) ||
           refuse(in, value, "%s", in->error->text);
}

bool scene_file_is_option(pen_json member) {
    char key[JSON_KEY_MAX];
    return has_key(member, "lights") || params_find(&option_params, json_key_text(member, key));
}

bool scene_file_read_option(json_source source, pen_json member, option_layer *layer, setup *wanted,
                            app_error *error) {
    reader in = {source, error};
    char key[JSON_KEY_MAX];
    const param *row = params_find(&option_params, json_key_text(member, key));
    if (row && row->type != PARAM_REPEATED) {
        layer->given |= param_bit(&option_params, row);
        return param_read_json(source, row, &layer->options, member, error);
    }
    if (pen_json_type_of(member) != PEN_JSON_ARRAY)
        return read_light(&in, member, wanted);
    PEN_JSON_EACH (light, member) {
        if (!read_light(&in, light, wanted))
            return false;
    }
    return true;
}

/* ---- Edits ---- */

static bool read_selector(const reader *in, pen_json edit, part_selector *which) {
    static const param index_row = {"index", PARAM_INTEGER, PARAM_FIELD(part_selector, index),
                                    .max = 4e9};
    pen_json name = pen_json_get(edit, "name"), index = pen_json_get(edit, "index");
    which->index = PEN_INDEX_NONE;
    if (pen_json_exists(name) && pen_json_exists(index))
        return refuse(in, index, "give a name or an index, not both");
    if (pen_json_exists(index))
        return param_read_json(in->source, &index_row, which, index, in->error);
    if (!pen_json_exists(name))
        return true;
    return expect(in, name, PEN_JSON_STRING, "name") &&
           ((which->name = pen_json_string(name)) || app_out_of_memory(in->error));
}

static bool read_light_edit(const reader *in, pen_json value, model_setup *model) {
    if (!expect(in, value, PEN_JSON_OBJECT, "an edit of a light") ||
        !APP_PUSH(model->light_edits, in->error, (light_edit){0}))
        return false;
    light_edit *edit = &model->light_edits.items[model->light_edits.count - 1];
    pen_json remove = pen_json_get(value, "remove");
    edit->spec.from_file = true;
    edit->remove = pen_json_is_true(remove);
    return (!pen_json_exists(remove) || expect(in, remove, PEN_JSON_BOOLEAN, "remove")) &&
           read_selector(in, value, &edit->which) &&
           read_members(in, value, &light_params, &edit->spec, &edit->spec.given,
                        PARAM_CHOICES("name", "index", "remove")) &&
           (light_spec_check_units(&edit->spec, in->error) ||
            refuse(in, value, "%s", in->error->text));
}

static bool read_material_edit(const reader *in, pen_json value, model_setup *model) {
    if (!expect(in, value, PEN_JSON_OBJECT, "an edit of a material") ||
        !APP_PUSH(model->material_edits, in->error, (material_edit){0}))
        return false;
    material_edit *edit = &model->material_edits.items[model->material_edits.count - 1];
    return read_selector(in, value, &edit->which) &&
           read_members(in, value, &material_params, &edit->desc, &edit->given,
                        PARAM_CHOICES("name", "index"));
}

static bool read_edits(const reader *in, pen_json object, const char *key, model_setup *model,
                       bool (*read_edit)(const reader *, pen_json, model_setup *)) {
    pen_json edits = pen_json_get(object, key);
    if (pen_json_exists(edits) && !expect(in, edits, PEN_JSON_ARRAY, key))
        return false;
    PEN_JSON_EACH (edit, edits) {
        if (!read_edit(in, edit, model))
            return false;
    }
    return true;
}

/* ---- Models ---- */

typedef struct model_keys {
    char input[OPTION_PATH_MAX];
    uint32_t showcase, hidden;
    float position[3], rotation[3], scale[3], matrix[16];
} model_keys;

/* An edit of an object takes the rows from HIDDEN on, and a model all but MOVE. */
enum { INPUT, SHOWCASE, POSITION, HIDDEN, ROTATION, SCALE, MATRIX, MOVE };
static const param model_rows[] = {
    [INPUT] = {"input", PARAM_PATH, PARAM_FIELD(model_keys, input)},
    [SHOWCASE] = {"showcase", PARAM_SWITCH, PARAM_FIELD(model_keys, showcase)},
    [POSITION] = {"position", PARAM_FLOAT, PARAM_FIELD(model_keys, position)},
    [HIDDEN] = {"hidden", PARAM_SWITCH, PARAM_FIELD(model_keys, hidden)},
    [ROTATION] = {"rotation", PARAM_FLOAT, PARAM_FIELD(model_keys, rotation),
                  .flags = PARAM_DEGREES, .placeholder = "X,Y,Z in degrees"},
    [SCALE] = {"scale", PARAM_COLOR, PARAM_FIELD(model_keys, scale), .flags = PARAM_UNNAMED,
               .placeholder = "a number or X,Y,Z"},
    [MATRIX] = {"matrix", PARAM_FLOAT, PARAM_FIELD(model_keys, matrix),
                .placeholder = "16 numbers"},
    [MOVE] = {"move", PARAM_FLOAT, PARAM_FIELD(model_keys, position)},
};
static const param_table model_params = {"key", model_rows, MOVE},
                         object_params = {"key", model_rows + HIDDEN,
                                          APP_COUNT_OF(model_rows) - HIDDEN};

/* Scales, turns about X, then Y, then Z, and moves. */
static void compose(model_keys *keys, float transform[16]) {
    mat4 matrix;
    glm_translate_make(matrix, keys->position);
    glm_rotate_z(matrix, keys->rotation[2], matrix);
    glm_rotate_y(matrix, keys->rotation[1], matrix);
    glm_rotate_x(matrix, keys->rotation[0], matrix);
    glm_scale(matrix, keys->scale);
    memcpy(transform, matrix, sizeof matrix);
}

static bool read_object_edit(const reader *in, pen_json value, model_setup *model) {
    if (!expect(in, value, PEN_JSON_OBJECT, "an edit of an object") ||
        !APP_PUSH(model->object_edits, in->error, (object_edit){0}))
        return false;
    object_edit *edit = &model->object_edits.items[model->object_edits.count - 1];
    model_keys keys = {.scale = {1, 1, 1}};
    param_set given = 0;
    if (!read_selector(in, value, &edit->which) ||
        !read_members(in, value, &object_params, &keys, &given, PARAM_CHOICES("name", "index")))
        return false;
    given <<= HIDDEN;
    edit->about_pivot = given & (1 << MOVE | 1 << ROTATION | 1 << SCALE);
    edit->moves = edit->about_pivot || given & 1 << MATRIX;
    edit->sets_hidden = given & 1 << HIDDEN;
    edit->hidden = keys.hidden;
    if (edit->about_pivot && given & 1 << MATRIX)
        return refuse(in, value, "give a matrix, or move, rotation and scale, not both");
    if (edit->about_pivot)
        compose(&keys, edit->move);
    else
        memcpy(edit->move, keys.matrix, sizeof edit->move);
    return true;
}

static bool check_model(const reader *in, pen_json value, const model_keys *keys, param_set given) {
    param_set parts = 1 << POSITION | 1 << ROTATION | 1 << SCALE;
    if (!*keys->input == !keys->showcase)
        return refuse(in, value, "a model needs either \"input\" or \"showcase\": true");
    if (given & 1 << MATRIX && given & parts)
        return refuse(in, value, "give a matrix, or position, rotation and scale, not both");
    if (keys->showcase && (given & (parts | 1 << MATRIX) || keys->hidden ||
                           pen_json_count(pen_json_get(value, "objects"))))
        return refuse(in, value, "the showcase cannot be moved or hidden, nor its objects");
    return true;
}

static bool read_model(const reader *in, pen_json value, setup *wanted) {
    model_keys keys = {.scale = {1, 1, 1}};
    param_set given = 0;
    bool read = pen_json_type_of(value) == PEN_JSON_STRING
                    ? param_read_json(in->source, &model_rows[INPUT], &keys, value, in->error)
                    : expect(in, value, PEN_JSON_OBJECT, "a model") &&
                          read_members(in, value, &model_params, &keys, &given,
                                       PARAM_CHOICES("objects", "lights", "materials"));
    if (!read || !check_model(in, value, &keys, given))
        return false;
    if (app_has_extension(keys.input, ".json"))
        return refuse(in, value, "a scene file cannot be a model of another");
    if (!setup_add_model(wanted, keys.showcase ? NULL : keys.input, in->error))
        return false;
    model_setup *model = &wanted->models.items[wanted->models.count - 1];
    if (given & 1 << MATRIX)
        memcpy(model->transform, keys.matrix, sizeof keys.matrix);
    else if (given & (1 << POSITION | 1 << ROTATION | 1 << SCALE))
        compose(&keys, model->transform);
    model->hidden = keys.hidden;
    return read_edits(in, value, "objects", model, read_object_edit) &&
           read_edits(in, value, "lights", model, read_light_edit) &&
           read_edits(in, value, "materials", model, read_material_edit);
}

static bool read_models(const reader *in, pen_json models, setup *wanted) {
    if (pen_json_type_of(models) != PEN_JSON_ARRAY)
        return read_model(in, models, wanted);
    wanted->has_input = true;
    PEN_JSON_EACH (model, models) {
        if (!read_model(in, model, wanted))
            return false;
    }
    return true;
}

/* ---- The whole ---- */

static bool read_version(const reader *in, pen_json root, int *read) {
    pen_json version = pen_json_get(root, "version");
    if (!pen_json_exists(version) && pen_json_exists(pen_json_get(root, "asset")))
        return refuse(in, root, "this looks like glTF, not a scene file: name it .gltf");
    double number = pen_json_exists(version) ? pen_json_double(version) : SCENE_FILE_VERSION;
    if (number > SCENE_FILE_VERSION)
        return refuse(in, version,
                      "version %g needs a later Penumbra; this one reads up to version %d", number,
                      SCENE_FILE_VERSION);
    if (!(number >= 1) || number != floor(number))
        return refuse(in, version, "version must be a whole number from 1 to %d",
                      SCENE_FILE_VERSION);
    *read = (int)number;
    return true;
}

static bool read_member(const reader *in, pen_json member, option_layer *layer, setup *wanted) {
    if (has_key(member, "version") || has_key(member, "comment"))
        return true;
    if (has_key(member, "models") || has_key(member, "input"))
        return read_models(in, member, wanted);
    if (scene_file_is_option(member))
        return scene_file_read_option(in->source, member, layer, wanted, in->error);
    if (has_key(member, "output"))
        return refuse(in, member, "a scene file does not choose where to write: give -o");
    if (has_key(member, "materials") || has_key(member, "objects"))
        return refuse(in, member, "\"%s\" belongs in an entry of \"models\"",
                      has_key(member, "objects") ? "objects" : "materials");
    return json_refuse_key(in->source, member, TABLES(&option_params),
                           PARAM_CHOICES("version", "comment", "models", "lights"), in->error);
}

bool scene_file_parse(const char *path, const char *text, size_t size, setup *wanted,
                      app_error *error) {
    reader in = {{path, 1}, error};
    pen_json_document *document = json_parse(in.source, text, size, error);
    if (!document)
        return false;
    pen_json root = pen_json_root(document);
    option_layer layer = {0};
    int version = 0;
    bool ok =
        expect(&in, root, PEN_JSON_OBJECT, "a scene file") && read_version(&in, root, &version);
    for (pen_json member = pen_json_first(root); ok && pen_json_exists(member);
         member = pen_json_next(member))
        ok = read_member(&in, member, &layer, wanted);
    if (ok)
        scene_file_add_layer(wanted, layer, version);
    pen_json_free(document);
    return ok;
}

bool scene_file_read(const char *path, setup *wanted, app_error *error) {
    struct stat status;
    if (!stat(path, &status) && !S_ISREG(status.st_mode))
        return app_fail(error, "%s: not a regular file", path);
    text_file text;
    bool ok = text_file_read(path, SCENE_FILE_SIZE_LIMIT, &text, error) &&
              scene_file_parse(path, text.bytes, text.size, wanted, error);
    free(text.bytes);
    return ok;
}

bool setup_add_input(setup *wanted, const char *path, app_error *error) {
    return app_has_extension(path, ".json") ? scene_file_read(path, wanted, error)
                                            : setup_add_model(wanted, path, error);
}
