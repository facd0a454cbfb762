#include "render/request.h"

#include "base/desc.h"
#include "render/pack/photograph.h"
#include "render/views.h"
#include "scene/camera.h"
#include "scene/color.h"

#include <math.h>
#include <string.h>

enum { LARGEST_SIDE = 65536, MOST_SAMPLES = 1 << 20, MOST_BOUNCES = 32, MOST_RAYS = 4 };

static pen_result check_range(const char *field, uint32_t value, uint32_t least, uint32_t most) {
    if (value < least || value > most)
        return pen_invalid("pen_render_desc.%s is %u; it runs from %u to %u", field, value, least,
                           most);
    return PEN_OK;
}

#define CHECK(field, least, most) PEN_TRY(check_range(#field, desc->field, least, most))

static pen_result check_desc(const pen_render_desc *desc) {
    CHECK(width, 1, LARGEST_SIDE);
    CHECK(height, 1, LARGEST_SIDE);
    CHECK(flags, 0, 2 * PEN_RENDER_FIXED_GROUND - 1);
    CHECK(samples, 0, MOST_SAMPLES);
    CHECK(shadows, 0, PEN_SHADOWS_ALL);
    CHECK(bounces, 0, MOST_BOUNCES);
    CHECK(ray_budget, 0, MOST_RAYS);
    CHECK(tonemap, 0, PEN_TONEMAP_NONE);
    CHECK(transfer, 0, PEN_TRANSFER_LINEAR);
    CHECK(background, 0, PEN_BACKGROUND_IMAGE);
    CHECK(reserved, 0, 0);
    CHECK(visibility, 0, PEN_VISIBILITY_RAYS);
    if (!pen_view_traits_of(desc->view))
        return pen_invalid("pen_render_desc.view is %u, which is no PEN_VIEW_*", desc->view);
    if (!(fabsf(desc->exposure_ev) <= 64))
        return pen_invalid("pen_render_desc.exposure_ev is %g; it runs from -64 to 64",
                           desc->exposure_ev);
    PEN_TRY(pen_check_kelvin("pen_render_desc.white_balance", desc->white_balance));
    const float *lux = desc->lux_range;
    if ((lux[0] != 0 || lux[1] != 0) && !(lux[0] > 0 && lux[1] > lux[0] && isfinite(lux[1])))
        return pen_invalid("pen_render_desc.lux_range is %g to %g; it should rise from above 0",
                           lux[0], lux[1]);
    if (!isfinite(desc->ground_y))
        return pen_invalid("pen_render_desc.ground_y is %g", desc->ground_y);
    if (!(desc->subject_radius >= 0))
        return pen_invalid("pen_render_desc.subject_radius is %g", desc->subject_radius);
    for (int channel = 0; channel < 3; channel++)
        if (!(desc->background_color[channel] >= 0 && desc->background_color[channel] <= 1))
            return pen_invalid("pen_render_desc.background_color[%d] is %g; it runs from 0 to 1",
                               channel, desc->background_color[channel]);
    return PEN_OK;
}

pen_result pen_request_read(pen_request *request, const pen_scene *scene,
                            const pen_camera_desc *camera, const pen_render_desc *desc) {
    if (!scene)
        return pen_invalid("the scene is NULL");
    *request = (pen_request){.scene = pen_scene_version_of(scene)};
    pen_camera resolved;
    PEN_TRY(pen_camera_resolve(camera, &resolved));
    PEN_TRY(PEN_DESC_READ(pen_camera_desc, &request->camera, camera));
    PEN_TRY(PEN_DESC_READ(pen_render_desc, &request->desc, desc));
    PEN_TRY(check_desc(&request->desc));
    return pen_photograph_check(scene, &request->desc);
}

bool pen_request_equal(const pen_request *a, const pen_request *b) {
    /* Bit for bit: the descs have no padding, and -0 may as well count as a change. */
    const void *cameras[] = {&a->camera, &b->camera}, *descs[] = {&a->desc, &b->desc};
    return a->scene.identity == b->scene.identity && a->scene.revision == b->scene.revision &&
           !memcmp(cameras[0], cameras[1], sizeof a->camera) &&
           !memcmp(descs[0], descs[1], sizeof a->desc);
}

static bool format_suits(uint32_t content, uint32_t format) {
    const pen_content_traits *traits = pen_content_traits_of(content);
    return traits && format < 32 && traits->formats >> format & 1;
}

static pen_result check_room(pen_image_desc *image, size_t index) {
    const size_t row_bytes = (size_t)image->width * pen_format_bytes(image->format);
    if (!image->row_stride)
        image->row_stride = row_bytes;
    if (image->row_stride < row_bytes || image->row_stride > SIZE_MAX / image->height)
        return pen_invalid("images[%zu]: row_stride is %zu, but a row takes %zu bytes", index,
                           image->row_stride, row_bytes);
    const size_t bytes = image->row_stride * (image->height - 1) + row_bytes;
    if (!image->pixels || image->pixels_size < bytes)
        return pen_invalid("images[%zu]: pixels is NULL, or pixels_size is under %zu", index,
                           bytes);
    return PEN_OK;
}

pen_result pen_images_read(pen_images *images, const pen_image_desc *given, size_t count,
                           const pen_render_desc *desc) {
    if (count > PEN_MOST_IMAGES || (count && !given))
        return pen_invalid("images is NULL, or there are more than %d", PEN_MOST_IMAGES);
    images->count = count;
    for (size_t i = 0; i < count; i++) {
        pen_image_desc *image = &images->items[i];
        PEN_TRY(PEN_DESC_READ(pen_image_desc, image, pen_desc_at(given, i)));
        if (!format_suits(image->content, image->format) || image->reserved)
            return pen_invalid("images[%zu]: content %u cannot have format %u, and reserved is 0",
                               i, image->content, image->format);
        if (image->content == PEN_CONTENT_ILLUMINANCE && desc->view != PEN_VIEW_ILLUMINANCE)
            return pen_invalid("images[%zu]: illuminance needs PEN_VIEW_ILLUMINANCE", i);
        if (image->width != desc->width || image->height != desc->height)
            return pen_invalid("images[%zu] is %ux%u, but the picture is %ux%u", i, image->width,
                               image->height, desc->width, desc->height);
        PEN_TRY(check_room(image, i));
    }
    return PEN_OK;
}
