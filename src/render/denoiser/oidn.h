/* The part of Open Image Denoise 2's C interface that we call, found at run time. */
#ifndef PEN_RENDER_OIDN_H
#define PEN_RENDER_OIDN_H

#include "base/error.h"

#include <stdbool.h>

enum { OIDN_DEVICE_TYPE_CPU = 1, OIDN_FORMAT_FLOAT3 = 3, OIDN_ERROR_OUT_OF_MEMORY = 4 };
enum { OIDN_QUALITY_FAST = 4, OIDN_QUALITY_BALANCED = 5, OIDN_QUALITY_HIGH = 6 };

typedef struct oidn_device oidn_device;
typedef struct oidn_filter oidn_filter;

/* Each function is oidnNAME. */
typedef struct pen_oidn {
    void *library;
    oidn_device *(*NewDevice)(int type);
    void (*SetDeviceInt)(oidn_device *, const char *name, int value);
    void (*SetDeviceBool)(oidn_device *, const char *name, bool value);
    void (*CommitDevice)(oidn_device *);
    int (*GetDeviceError)(oidn_device *, const char **message);
    void (*ReleaseDevice)(oidn_device *);
    oidn_filter *(*NewFilter)(oidn_device *, const char *type);
    void (*SetSharedFilterImage)(oidn_filter *, const char *name, void *pixels, int format,
                                 size_t width, size_t height, size_t offset, size_t pixel_stride,
                                 size_t row_stride);
    void (*SetFilterBool)(oidn_filter *, const char *name, bool value);
    void (*SetFilterInt)(oidn_filter *, const char *name, int value);
    void (*SetFilterFloat)(oidn_filter *, const char *name, float value);
    void (*SetFilterProgressMonitorFunction)(oidn_filter *, bool (*goes_on)(void *, double),
                                             void *user);
    void (*CommitFilter)(oidn_filter *);
    void (*ExecuteFilter)(oidn_filter *);
    void (*ReleaseFilter)(oidn_filter *);
} pen_oidn;

/* Takes the copy that came with Penumbra, or else the system's. It is never unloaded, since its
 * threads outlive it. Gives PEN_ERROR_UNSUPPORTED. */
pen_result pen_oidn_load(pen_oidn *oidn);

#endif
