/* Open Image Denoise, which cleans a still's sampled light on the host. It is loaded on first use,
 * and works on threads of its own, so that the caller need not block. */
#ifndef PEN_RENDER_DENOISER_H
#define PEN_RENDER_DENOISER_H

#include "base/error.h"
#include "render/denoiser/survey.h"

#include <stdbool.h>

typedef struct pen_denoiser pen_denoiser;

/* Gives PEN_ERROR_UNSUPPORTED, with the reason, where the library is missing or does not start. */
pen_result pen_denoiser_create(pen_denoiser **denoiser);
/* Stops any work. Accepts NULL. */
void pen_denoiser_destroy(pen_denoiser *denoiser);

/* Copies the picture, and starts to clean it. */
pen_result pen_denoiser_begin(pen_denoiser *denoiser, const pen_noisy_picture *picture);
/* *clean stays NULL until it is done, and is then the plane DENOISER_LIGHT, until the next call.
 * With `block`, it waits up to a tenth of a second. */
pen_result pen_denoiser_poll(pen_denoiser *denoiser, bool block, const void **clean);
/* Abandons the picture, if there is one. Accepts NULL. */
void pen_denoiser_stop(pen_denoiser *denoiser);

/* The tensor archive of the network that the denoiser runs. It lasts as long as the process. The
 * library does not promise to show it, so this may give PEN_ERROR_UNSUPPORTED where that works. */
pen_result pen_denoiser_find_weights(const unsigned char **archive);

#endif
