#include "scene/objects.h"

#include <math.h>

static const pen_field fields[] = {
    PEN_FIELD(pen_environment_desc, intensity, 0, FLT_MAX),
    PEN_FIELD(pen_environment_desc, rotation, -FLT_MAX, FLT_MAX),
    PEN_FIELD(pen_environment_desc, ambient, 0, FLT_MAX),
    PEN_FIELD(pen_environment_desc, sun_azimuth, -FLT_MAX, FLT_MAX),
    PEN_FIELD(pen_environment_desc, sun_elevation, -(float)M_PI_2, (float)M_PI_2)};

pen_result pen_scene_set_environment(pen_scene *scene, const pen_environment_desc *desc) {
    PEN_REQUIRE(scene);
    pen_environment_desc current;
    uint32_t index;
    PEN_TRY(PEN_DESC_READ(pen_environment_desc, &current, desc));
    PEN_TRY(
        pen_check_enum("pen_environment_desc.source", current.source, PEN_ENVIRONMENT_DAYLIGHT));
    PEN_TRY(pen_check_enum("pen_environment_desc.reserved", current.reserved, 0));
    PEN_TRY(pen_check_enum("pen_environment_desc.up_axis", current.up_axis, PEN_UP_Z));
    if (current.turbidity != 0)
        PEN_TRY(pen_check_floats("pen_environment_desc.turbidity", &current.turbidity, 1, 2, 10));
    PEN_TRY(pen_check_fields(&current, fields, PEN_COUNT_OF(fields)));
    if (current.source == PEN_ENVIRONMENT_TEXTURE || current.texture.value)
        PEN_TRY(pen_find_object(&scene->textures, current.texture.value, "texture", &index));
    pen_scene_move_texture_use(scene, scene->environment.texture, current.texture);
    scene->environment = current;
    pen_scene_touch(scene, &scene->environment_revision);
    return PEN_OK;
}

pen_result pen_scene_get_environment(const pen_scene *scene, pen_environment_desc *desc) {
    PEN_REQUIRE(scene);
    return PEN_DESC_WRITE(pen_environment_desc, desc, &scene->environment);
}
