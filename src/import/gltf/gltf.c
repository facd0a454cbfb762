/* The order in which a glTF file is read. */
#include "import/formats.h"
#include "import/gltf/animations.h"
#include "import/gltf/container.h"
#include "import/gltf/ies_lights.h"
#include "import/gltf/lights_cameras.h"
#include "import/gltf/nodes.h"
#include "import/gltf/parts.h"
#include "import/gltf/textures.h"

static bool report(pen_gltf *gltf, float fraction) {
    return pen_gltf_check(gltf, pen_import_progress(gltf->import, fraction));
}

static bool load(pen_gltf *gltf) {
    const float nearly_done = 0.95f;
    return pen_gltf_list_objects(gltf) && pen_gltf_mark_animated_nodes(gltf) &&
           pen_gltf_load_nodes(gltf) && pen_gltf_load_lights_or_cameras(gltf, GLTF_LIGHTS) &&
           pen_gltf_load_ies_lights(gltf) && pen_gltf_load_lights_or_cameras(gltf, GLTF_CAMERAS) &&
           pen_gltf_load_parts(gltf, gltf->counts[GLTF_IMAGES] ? 0.3f : nearly_done) &&
           pen_gltf_load_textures(gltf) && report(gltf, nearly_done) &&
           pen_gltf_load_animations(gltf) && pen_gltf_finish_nodes(gltf) && report(gltf, 1);
}

pen_result pen_import_gltf(pen_import *import, const uint8_t *bytes, size_t size,
                           pen_model_id *id) {
    pen_gltf gltf = {.import = import};
    pen_json_document *document = NULL;
    if (pen_gltf_open(&gltf, (pen_gltf_span){bytes, size}, &document) &&
        pen_gltf_check(&gltf, pen_model_create(import->scene, &gltf.model, id)))
        load(&gltf);
    for (size_t i = 0; i < gltf.temporaries.count; i++)
        free(gltf.temporaries.items[i]);
    free(gltf.temporaries.items);
    free(gltf.maps.items);
    free(gltf.renumbering.items);
    pen_json_free(document);
    return gltf.message_is_bare ? pen_import_fail(import, gltf.result, "%s", pen_last_error())
                                : gltf.result;
}
