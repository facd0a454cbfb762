/* Texture look-ups as the API and glTF define them, with isotropic trilinear filtering. */
#ifndef TESTING_REFERENCE_TEXTURE_H
#define TESTING_REFERENCE_TEXTURE_H

#include "scene/scene.h"
#include "vector.h"

typedef struct texel {
    vector rgb;
    double alpha;
} texel;

/* `uv` is in x and y, before the map's transform; the steps are its change from pixel to pixel.
 * A texture that is minified must have sides that are powers of two. */
texel reference_texture(const pen_texture *texture, const pen_map_desc *map, vector uv,
                        const vector steps[2]);

#endif
