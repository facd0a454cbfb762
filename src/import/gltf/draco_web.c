/* Draco's own WebAssembly decoder, through the page's Module.decoders. A pen_draco_mesh pointer is
 * that decoder's handle, and points to nothing in our memory. */
#include "import/gltf/draco.h"

#include <emscripten/em_js.h>
#include <stdbool.h>

/* clang-format off */
EM_JS(pen_draco_mesh *, pen_web_draco_decode,
      (const uint8_t *bytes, size_t size, uint32_t *vertex_count, uint32_t *triangle_count), {
    const mesh = Module.decoders.decodeDraco(HEAPU8.subarray(bytes, bytes + size));
    if (!mesh)
        return 0;
    HEAPU32[vertex_count >>> 2] = mesh.vertexCount;
    HEAPU32[triangle_count >>> 2] = mesh.triangleCount;
    return mesh.handle;
})

EM_JS(void, pen_web_draco_free, (pen_draco_mesh *mesh), { Module.decoders.draco.free(mesh); })

EM_JS(void, pen_web_draco_indices, (const pen_draco_mesh *mesh, uint32_t *indices), {
    HEAPU32.set(Module.decoders.draco.indices(mesh), indices >>> 2);
})

EM_JS(bool, pen_web_draco_attribute,
      (const pen_draco_mesh *mesh, uint32_t id, uint32_t width, float *values), {
    const found = Module.decoders.draco.attribute(mesh, id, width);
    if (found)
        HEAPF32.set(found, values >>> 2);
    return !!found;
})
/* clang-format on */

/* The counts are known only after decoding, but that is done in the decoder's own bounded memory.
 */
pen_result pen_draco_decode(const uint8_t *bytes, size_t size, size_t most, pen_draco_mesh **mesh,
                            uint32_t *vertex_count, uint32_t *triangle_count) {
    pen_draco_mesh *made = pen_web_draco_decode(bytes, size, vertex_count, triangle_count);
    if (!made)
        return pen_fail(PEN_ERROR_BAD_FILE, "the Draco data is damaged, or is not a mesh");
    if (*vertex_count > most || *triangle_count > most) {
        pen_draco_free(made);
        return pen_fail(PEN_ERROR_LIMIT,
                        "the Draco data has %u vertices and %u triangles, too many for its file",
                        *vertex_count, *triangle_count);
    }
    *mesh = made;
    return PEN_OK;
}

void pen_draco_free(pen_draco_mesh *mesh) {
    if (mesh)
        pen_web_draco_free(mesh);
}

void pen_draco_read_indices(const pen_draco_mesh *mesh, uint32_t *indices) {
    pen_web_draco_indices(mesh, indices);
}

pen_result pen_draco_read_attribute(const pen_draco_mesh *mesh, uint32_t id, uint32_t width,
                                    float *values) {
    if (!pen_web_draco_attribute(mesh, id, width, values))
        return pen_fail(PEN_ERROR_BAD_FILE, "the Draco data has no attribute %u with %u components",
                        id, width);
    return PEN_OK;
}
