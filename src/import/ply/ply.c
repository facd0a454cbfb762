/* Imports PLY: a mesh or a point cloud, with one instance for each texture. */
#include "import/budget.h"
#include "import/formats.h"
#include "import/image.h"
#include "import/mesh/repair.h"
#include "import/ply/geometry.h"

typedef struct importer {
    pen_import *import;
    pen_model *model;
    pen_ply ply;
    pen_ply_geometry geometry;
    pen_image_job *images;    /* for each of ply.textures, and one for faces with none */
    pen_texture_id *textures; /* for each image that is an original, once it is in use */
} importer;

static pen_result read_images(importer *state) {
    size_t count = state->ply.textures.count;
    state->images = calloc(count + 1, sizeof *state->images);
    state->textures = calloc(count + 1, sizeof *state->textures);
    if (!state->images || !state->textures)
        return pen_out_of_memory();
    for (size_t i = 0; i < count; i++) {
        const char *name = state->ply.textures.items[i];
        pen_bytes file = {0};
        pen_result result = pen_import_read_image(state->import, name, NULL, &file, NULL);
        if (result == PEN_ERROR_IO)
            PEN_TRY(pen_import_warn(state->import, result, "TextureFile: %s", pen_last_error()));
        else if (result)
            return pen_import_fail(state->import, result, "TextureFile: %s", pen_last_error());
        const uint8_t *bytes = file.data ? pen_import_keep_file(state->import, file) : NULL;
        if (file.data && !bytes)
            return pen_out_of_memory();
        state->images[i] = (pen_image_job){.bytes = bytes, .size = file.size, .place = name};
    }
    return pen_import_decode_images(state->import, state->images, count + 1);
}

/* Leaves zero for an image that could not be read. */
static pen_result find_texture(importer *state, const pen_image_job *named, pen_texture_id *id) {
    pen_image_job *image = &state->images[named->original];
    pen_texture_id *known = &state->textures[named->original];
    if (image->pixels.data) {
        pen_texture_desc desc = pen_pixels_desc(&image->pixels, PEN_TEXTURE_SRGB, image->place);
        image->pixels.data = NULL;
        PEN_TRY(pen_model_adopt_texture(state->model, &desc, known));
    }
    *id = *known;
    return PEN_OK;
}

/* A scanner's colours and its texture show the same thing, so the texture replaces them. */
static pen_result add_part(importer *state, pen_surface *surface, const pen_image_job *image) {
    pen_map_desc map = {.struct_size = sizeof map, .scale = {1, 1}, .strength = 1};
    if (image)
        PEN_TRY(find_texture(state, image, &map.texture));
    bool is_textured = map.texture.value;
    if (is_textured && (surface->attributes[PEN_UVS] || surface->corner_uvs.count)) {
        free(surface->attributes[PEN_COLORS]);
        surface->attributes[PEN_COLORS] = NULL;
        surface->face_colors.count = 0;
    }
    bool is_colored = surface->attributes[PEN_COLORS] || surface->face_colors.count;
    pen_material_desc desc = pen_surface_material(is_colored || is_textured);
    if (is_colored && state->geometry.is_translucent)
        desc.alpha_mode = PEN_ALPHA_BLEND;
    pen_material_id material;
    PEN_TRY(pen_model_add_material(state->model, &desc, NULL, &material));
    if (is_textured)
        PEN_TRY(
            pen_scene_set_material_map(state->import->scene, material, PEN_MAP_BASE_COLOR, &map));
    return pen_surface_add_part(state->import, surface, state->model, material, NULL);
}

/* `ends` has a zero for each texture, and one for the faces that have none. */
static pen_result add_sorted_parts(importer *state, uint32_t *ends, uint32_t *order,
                                   uint32_t *scratch) {
    const pen_indices *textures = &state->geometry.face_textures;
    size_t part_count = state->ply.textures.count + 1;
    for (size_t i = 0; i < textures->count; i++)
        ends[textures->items[i]]++;
    for (uint32_t t = 0, start = 0; t < part_count; t++) {
        uint32_t own = ends[t];
        ends[t] = start;
        start += own;
    }
    for (uint32_t i = 0; i < textures->count; i++)
        order[ends[textures->items[i]]++] = i;
    for (uint32_t t = 0, start = 0; t < part_count; start = ends[t++]) {
        if (start == ends[t])
            continue;
        pen_surface part;
        pen_result result = pen_surface_extract(&state->geometry.surface, order + start,
                                                ends[t] - start, scratch, &part);
        if (!result)
            result = add_part(state, &part, &state->images[t]);
        pen_surface_release(&part);
        PEN_TRY(result);
    }
    return PEN_OK;
}

static pen_result add_part_for_each_texture(importer *state) {
    uint32_t *ends = calloc(state->ply.textures.count + 1, sizeof *ends);
    uint32_t *order = calloc(state->geometry.face_textures.count, sizeof *order);
    uint32_t *scratch = calloc(state->geometry.surface.vertex_count, sizeof *scratch);
    pen_result result = ends && order && scratch ? add_sorted_parts(state, ends, order, scratch)
                                                 : pen_out_of_memory();
    free(ends);
    free(order);
    free(scratch);
    return result;
}

static pen_result copy_edges(const pen_ply_geometry *geometry, pen_surface *lines) {
    for (int a = PEN_POSITIONS; a <= PEN_COLORS; a++) {
        const float *values = geometry->surface.attributes[a];
        size_t width = pen_attribute_width(a);
        if (a == PEN_NORMALS || !values)
            continue;
        if (!(lines->attributes[a] = calloc(lines->vertex_count, width * sizeof *values)))
            return pen_out_of_memory();
        for (size_t i = 0; i < lines->vertex_count; i++)
            memcpy(lines->attributes[a] + i * width, values + geometry->edges.items[i] * width,
                   width * sizeof *values);
    }
    return PEN_OK;
}

static pen_result add_edges(importer *state) {
    pen_surface lines = {.topology = PEN_TOPOLOGY_LINES,
                         .vertex_count = state->geometry.edges.count};
    pen_result result = copy_edges(&state->geometry, &lines);
    if (!result)
        result = add_part(state, &lines, NULL);
    pen_surface_release(&lines);
    return result;
}

/* Some programs write the properties, and zeros in them. */
static bool has_normals(const pen_surface *surface) {
    const float *normals = surface->attributes[PEN_NORMALS];
    for (size_t i = 0; normals && i < 3 * surface->vertex_count; i++)
        if (normals[i] != 0)
            return true;
    return false;
}

static pen_result mend_normals(pen_import *import, pen_surface *surface) {
    float *normals = surface->attributes[PEN_NORMALS];
    if (!normals)
        return pen_surface_smooth(import, surface);
    if (!pen_normals_oppose_winding(surface->attributes[PEN_POSITIONS], normals,
                                    surface->indices.items, surface->indices.count))
        return PEN_OK;
    pen_negate(normals, 3 * surface->vertex_count);
    return pen_import_warn(import, PEN_ERROR_BAD_FILE,
                           "its normals oppose its faces' winding, and are turned round");
}

static pen_result add_surface(importer *state) {
    pen_surface *surface = &state->geometry.surface;
    if (!has_normals(surface)) {
        free(surface->attributes[PEN_NORMALS]);
        surface->attributes[PEN_NORMALS] = NULL;
    }
    if (surface->topology == PEN_TOPOLOGY_POINTS)
        PEN_TRY(pen_surface_splat(state->import, surface));
    else if (!surface->indices.count)
        return PEN_OK;
    else
        PEN_TRY(mend_normals(state->import, surface));
    return state->geometry.face_textures.count ? add_part_for_each_texture(state)
                                               : add_part(state, surface, state->images);
}

static pen_result build(importer *state, const uint8_t *bytes, size_t size) {
    PEN_TRY(pen_ply_open(&state->ply, state->import, bytes, size));
    PEN_TRY(pen_ply_read_geometry(&state->ply, &state->geometry));
    pen_import_drop_file(state->import);
    PEN_TRY(read_images(state));
    pen_node_pose pose = PEN_NODE_POSE_INIT;
    memcpy(pose.translation, state->geometry.origin, sizeof pose.translation);
    PEN_TRY(pen_model_add_node(state->model, PEN_INDEX_NONE, &pose, NULL));
    if (state->geometry.edges.count)
        PEN_TRY(add_edges(state));
    PEN_TRY(add_surface(state));
    PEN_TRY(pen_model_finish(state->model, NULL));
    return pen_import_progress(state->import, 1);
}

pen_result pen_import_ply(pen_import *import, const uint8_t *bytes, size_t size, pen_model_id *id) {
    importer state = {.import = import};
    PEN_TRY(pen_model_create(import->scene, &state.model, id));
    pen_result result = build(&state, bytes, size);
    for (size_t i = 0; state.images && i < state.ply.textures.count; i++)
        free(state.images[i].pixels.data);
    free(state.textures);
    free(state.images);
    pen_ply_geometry_release(&state.geometry);
    pen_ply_close(&state.ply);
    return result;
}
