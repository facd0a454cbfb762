/* Tells a picture with nothing in it from one of a plain wall. */
#ifndef CLI_BLANK_H
#define CLI_BLANK_H

#include "saver.h"
#include "sequence.h"

/* Whether the frame, drawn with this camera, is of one colour and holds no surface. Only a picture
 * of one colour costs another render. */
bool blank_check(pen_renderer *renderer, const sequence *frames, const pen_camera_desc *camera,
                 const shot *frame);

#endif
