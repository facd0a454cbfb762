/* The arguments of a render call, checked. */
#ifndef PEN_RENDER_REQUEST_H
#define PEN_RENDER_REQUEST_H

#include "render/pack/scene_version.h"

enum { PEN_MOST_IMAGES = 8 };

/* Two that compare equal draw the same picture. */
typedef struct pen_request {
    pen_scene_version scene;
    pen_camera_desc camera;
    pen_render_desc desc;
} pen_request;

/* Each has its row_stride filled in. */
typedef struct pen_images {
    pen_image_desc items[PEN_MOST_IMAGES];
    size_t count;
} pen_images;

pen_result pen_request_read(pen_request *request, const pen_scene *scene,
                            const pen_camera_desc *camera, const pen_render_desc *desc);
bool pen_request_equal(const pen_request *a, const pen_request *b);
pen_result pen_images_read(pen_images *images, const pen_image_desc *given, size_t count,
                           const pen_render_desc *desc);

#endif
