/* What a shader is specialised for, as bits of three kinds. render/layout/features.h names them. */
#ifndef PEN_DEVICE_FEATURES_H
#define PEN_DEVICE_FEATURES_H

#include <stdint.h>

typedef uint64_t pen_features;

#define CONTENT_FEATURE(number) ((pen_features)1 << (number))       /* 0 to 27 */
#define METHOD_FEATURE(number) ((pen_features)1 << (28 + (number))) /* 0 to 27 */
#define DRIVER_FEATURE(number) ((pen_features)1 << (56 + (number))) /* 0 to 7 */

#endif
