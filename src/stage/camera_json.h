/* What a data set needs beside a picture: the camera, and the labels of ids and objects. */
#ifndef APP_CAMERA_JSON_H
#define APP_CAMERA_JSON_H

#include "sequence.h"

/* For the frame that was drawn last, with this camera. Unless one of its images holds the objects'
 * ids, they are drawn now. The caller frees the text; NULL on failure. */
char *camera_json(const sequence *frames, pen_renderer *renderer, const pen_camera_desc *camera,
                  const pen_image_desc *images, size_t image_count, app_error *error);

#endif
