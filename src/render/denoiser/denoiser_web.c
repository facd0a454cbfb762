/* A browser has only our own filter. */
#include "render/denoiser/denoiser.h"

static pen_result unsupported(void) {
    return pen_fail(PEN_ERROR_UNSUPPORTED, "Open Image Denoise does not run in a browser");
}

pen_result pen_denoiser_create(pen_denoiser **denoiser) {
    *denoiser = NULL;
    return unsupported();
}

void pen_denoiser_destroy(pen_denoiser *denoiser) {
    (void)denoiser;
}

pen_result pen_denoiser_begin(pen_denoiser *denoiser, const pen_noisy_picture *picture) {
    (void)denoiser, (void)picture;
    return unsupported();
}

pen_result pen_denoiser_poll(pen_denoiser *denoiser, bool block, const void **clean) {
    (void)denoiser, (void)block, (void)clean;
    return unsupported();
}

void pen_denoiser_stop(pen_denoiser *denoiser) {
    (void)denoiser;
}

pen_result pen_denoiser_find_weights(const unsigned char **archive) {
    *archive = NULL;
    return unsupported();
}
