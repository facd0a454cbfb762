/* The meshopt decoder. */
#ifndef PEN_IMPORT_GLTF_MESHOPT_H
#define PEN_IMPORT_GLTF_MESHOPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum pen_meshopt_mode {
    PEN_MESHOPT_ATTRIBUTES,
    PEN_MESHOPT_TRIANGLES,
    PEN_MESHOPT_INDICES
} pen_meshopt_mode;

typedef enum pen_meshopt_filter {
    PEN_MESHOPT_NONE,
    PEN_MESHOPT_OCTAHEDRAL,
    PEN_MESHOPT_QUATERNION,
    PEN_MESHOPT_EXPONENTIAL,
    PEN_MESHOPT_COLOR
} pen_meshopt_filter;

/* The count and the stride suit the mode and the filter. */
typedef struct pen_meshopt_stream {
    const uint8_t *bytes;
    size_t size, count, stride;
    pen_meshopt_mode mode;
    pen_meshopt_filter filter;
} pen_meshopt_stream;

/* Writes count * stride bytes, or returns false if the stream is damaged. */
bool pen_meshopt_decode(const pen_meshopt_stream *stream, uint8_t *out);

#endif
