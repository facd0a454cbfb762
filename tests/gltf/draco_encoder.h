#ifndef GLTF_DRACO_ENCODER_H
#define GLTF_DRACO_ENCODER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Compresses one triangle without loss: its positions as attribute 0, and its RGBA bytes as
 * attribute 1. Returns the size, or 0 on failure. */
size_t encode_draco_triangle(const float positions[9], const uint8_t colors[12], bool sequential,
                             uint8_t *out, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
