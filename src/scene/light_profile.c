#include "scene/light_profile.h"

#include "scene/objects.h"

#include <math.h>

double pen_profile_row_angle(const pen_profile *profile, uint32_t row) {
    return M_PI * row / (profile->rows - 1);
}

pen_result pen_profile_allocate(pen_profile *profile, uint32_t rows, uint32_t columns) {
    *profile = (pen_profile){.rows = rows,
                             .columns = columns,
                             .candelas = calloc((size_t)rows * (columns + 1), sizeof(float))};
    if (!profile->candelas)
        return pen_out_of_memory();
    profile->row_flux = profile->candelas + (size_t)rows * columns;
    return PEN_OK;
}

static void measure(pen_profile *profile) {
    const double half_step = pen_profile_row_angle(profile, 1) / 2;
    for (uint32_t row = 0; row < profile->rows; row++) {
        const float *candelas = profile->candelas + (size_t)row * profile->columns;
        double sum = 0;
        for (uint32_t column = 0; column < profile->columns; column++) {
            sum += candelas[column];
            profile->peak = PEN_MAX(profile->peak, candelas[column]);
        }
        const double angle = pen_profile_row_angle(profile, row);
        const double band = cos(fmax(angle - half_step, 0)) - cos(fmin(angle + half_step, M_PI));
        profile->row_flux[row] = (float)(2 * M_PI * band * sum / profile->columns);
    }
}

pen_result pen_scene_adopt_profile(pen_scene *scene, pen_profile *profile, const char *name,
                                   pen_profile_id *id) {
    pen_result result = pen_pool_reserve(&scene->profiles, 1);
    if (!result)
        result = pen_copy_name(name, &profile->name);
    if (result) {
        pen_profile_release(profile);
        return result;
    }
    measure(profile);
    *(pen_profile *)pen_pool_add(&scene->profiles, &id->value) = *profile;
    return PEN_OK;
}

void pen_profile_release(pen_profile *profile) {
    free(profile->candelas);
    free(profile->name);
}

pen_result pen_scene_remove_profile(pen_scene *scene, pen_profile_id id) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->profiles, id.value, "profile", &index));
    pen_profile *profile = (pen_profile *)scene->profiles.items + index;
    PEN_TRY(pen_check_unused(profile->users, "profile", profile->name));
    pen_profile_release(profile);
    pen_pool_remove_at(&scene->profiles, index);
    return PEN_OK;
}
