/* EXT_lights_ies: point lights with measured profiles. */
#ifndef PEN_IMPORT_GLTF_IES_LIGHTS_H
#define PEN_IMPORT_GLTF_IES_LIGHTS_H

#include "import/gltf/reader.h"

/* Comes after the punctual lights, whose places in the model animations count on. */
bool pen_gltf_load_ies_lights(pen_gltf *gltf);

#endif
