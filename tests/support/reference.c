#include "reference.h"

#include "caster.h"
#include "reference_texture.h"
#include "testing.h"

typedef struct job {
    const pen_scene *scene;
    const pen_camera_desc *camera;
    const pen_render_desc *desc;
    caster *world;
    pen_light_desc *lights;
    size_t light_count;
} job;

/* A crossing, and those of the rays a small step to the right and down on the same plane. */
typedef struct footprint {
    crossing at, beside[2];
} footprint;

static const double STEP = 1e-3; /* in pixels */

typedef struct surface {
    pen_material_desc material;
    vector position, normal, to_eye, base, emissive;
    double opacity, metallic, roughness;
} surface;

static double saturate(double x) {
    return fmin(fmax(x, 0), 1);
}

/* ---- Surfaces ------------------------------------------------------------------------------- */

static vector interpolate(const crossing *at, const float *values, size_t width) {
    vector sum = all(0);
    for (int k = 0; k < 3 && values; k++) {
        const float *v = values + width * at->triangle->indices[k];
        sum = plus(sum, scaled(vec(v[0], v[1], width > 2 ? v[2] : 0), at->weights[k]));
    }
    return sum;
}

static double interpolate_fourth(const crossing *at, const float *values) {
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += values[4 * at->triangle->indices[k] + 3] * at->weights[k];
    return sum;
}

static pen_material_desc material_of(const job *work, const world_triangle *triangle) {
    pen_material_desc desc = PEN_MATERIAL_DESC_INIT;
    if (triangle->instance->material.value)
        assert_ok(pen_scene_get_material(work->scene, triangle->instance->material, &desc));
    return desc;
}

static pen_map_desc map_of(const job *work, const world_triangle *triangle, uint32_t slot) {
    pen_map_desc map = PEN_MAP_DESC_INIT;
    if (triangle->instance->material.value)
        assert_ok(
            pen_scene_get_material_map(work->scene, triangle->instance->material, slot, &map));
    return map;
}

static texel read_map(const job *work, const footprint *f, uint32_t slot) {
    pen_map_desc map = map_of(work, f->at.triangle, slot);
    if (!map.texture.value)
        return (texel){all(1), 1};
    const float *uvs = f->at.triangle->mesh->uvs[map.uv_set];
    vector uv = interpolate(&f->at, uvs, 2), steps[2];
    for (int i = 0; i < 2; i++)
        steps[i] = scaled(minus(interpolate(&f->beside[i], uvs, 2), uv), 1 / STEP);
    return reference_texture(pen_pool_find(&work->scene->textures, map.texture.value), &map, uv,
                             steps);
}

static double opacity_at(const job *work, const footprint *f) {
    pen_material_desc material = material_of(work, f->at.triangle);
    const float *colors = f->at.triangle->mesh->colors;
    if (material.alpha_mode == PEN_ALPHA_OPAQUE)
        return 1;
    double opacity = material.opacity * read_map(work, f, PEN_MAP_BASE_COLOR).alpha *
                     (colors ? interpolate_fourth(&f->at, colors) : 1);
    return material.alpha_mode == PEN_ALPHA_MASK ? opacity >= material.alpha_cutoff : opacity;
}

static vector front_of(const world_triangle *triangle) {
    const vector *p = triangle->corners;
    return scaled(unit(cross(minus(p[1], p[0]), minus(p[2], p[0]))), triangle->mirrored ? -1 : 1);
}

static vector smooth_normal(const crossing *at) {
    const float *m = at->triangle->instance->transform, *normals = at->triangle->mesh->normals;
    vector n = all(0), x = from_floats(m), y = from_floats(m + 4), z = from_floats(m + 8);
    for (int k = 0; k < 3 && normals; k++)
        n = plus(n,
                 scaled(unit(from_floats(normals + 3 * at->triangle->indices[k])), at->weights[k]));
    if (length(n) == 0)
        return front_of(at->triangle);
    /* The inverse transpose is the cofactors over the determinant. */
    n = plus(plus(scaled(cross(y, z), n.x), scaled(cross(z, x), n.y)), scaled(cross(x, y), n.z));
    return scaled(unit(n), at->triangle->mirrored ? -1 : 1);
}

/* The directions on the surface of the image's right and of its top. */
static void image_axes(const crossing *at, const float *uvs, vector normal, vector axes[2]) {
    const world_triangle *triangle = at->triangle;
    double handedness;
    if (triangle->mesh->tangents) {
        axes[0] = transformed_direction(triangle->instance->transform,
                                        interpolate(at, triangle->mesh->tangents, 4));
        handedness =
            interpolate_fourth(at, triangle->mesh->tangents) * (triangle->mirrored ? -1 : 1);
    } else {
        vector edge[2], step[2];
        for (int i = 0; i < 2; i++) {
            const float *from = uvs + 2 * triangle->indices[0];
            const float *to = uvs + 2 * triangle->indices[i + 1];
            edge[i] = minus(triangle->corners[i + 1], triangle->corners[0]);
            step[i] = vec(to[0] - from[0], to[1] - from[1], 0);
        }
        double area = cross(step[0], step[1]).z;
        axes[0] = minus(scaled(edge[0], step[1].y / area), scaled(edge[1], step[0].y / area));
        vector down = minus(scaled(edge[1], step[0].x / area), scaled(edge[0], step[1].x / area));
        handedness = dot(cross(normal, axes[0]), down) < 0 ? 1 : -1;
    }
    axes[0] = unit(minus(axes[0], scaled(normal, dot(normal, axes[0]))));
    axes[1] = scaled(cross(normal, axes[0]), handedness);
}

static vector mapped_normal(const job *work, const footprint *f) {
    vector normal = smooth_normal(&f->at), axes[2];
    pen_map_desc map = map_of(work, f->at.triangle, PEN_MAP_NORMAL);
    if (!map.texture.value)
        return normal;
    image_axes(&f->at, f->at.triangle->mesh->uvs[map.uv_set], normal, axes);
    vector bump = minus(scaled(read_map(work, f, PEN_MAP_NORMAL).rgb, 2), all(1));
    vector sideways = plus(scaled(axes[0], bump.x), scaled(axes[1], bump.y));
    return unit(plus(scaled(sideways, map.strength), scaled(normal, bump.z)));
}

static surface surface_at(const job *work, const footprint *f, ray sight) {
    const world_triangle *triangle = f->at.triangle;
    surface s = {.material = material_of(work, triangle),
                 .position = plus(sight.origin, scaled(sight.direction, f->at.t)),
                 .to_eye = unit(scaled(sight.direction, -1)),
                 .opacity = opacity_at(work, f)};
    bool from_behind = dot(front_of(triangle), s.to_eye) < 0;
    if (from_behind && !(s.material.flags & PEN_MATERIAL_DOUBLE_SIDED))
        s.opacity = 0;
    s.normal = scaled(mapped_normal(work, f), from_behind ? -1 : 1);
    s.base = product(from_floats(s.material.base_color), read_map(work, f, PEN_MAP_BASE_COLOR).rgb);
    if (triangle->mesh->colors)
        s.base = product(s.base, interpolate(&f->at, triangle->mesh->colors, 4));
    s.emissive = product(from_floats(s.material.emissive), read_map(work, f, PEN_MAP_EMISSIVE).rgb);
    vector factors = read_map(work, f, PEN_MAP_METALLIC_ROUGHNESS).rgb;
    s.roughness = s.material.roughness * factors.y;
    s.metallic = s.material.metallic * factors.z;
    return s;
}

/* ---- Materials: the radiance for each lux that arrives square on ----------------------------- */

typedef struct lobes {
    vector diffuse, specular;
} lobes;

static lobes blinn_phong(const surface *s, double n_l, double n_h) {
    double highlight = n_l >= 1e-4 ? pow(n_h, s->material.shininess) : 0;
    return (lobes){scaled(s->base, n_l),
                   scaled(from_floats(s->material.specular_color), highlight)};
}

static double smith_root(double alpha2, double cosine) {
    return sqrt(alpha2 + (1 - alpha2) * cosine * cosine);
}

static lobes reflect(const surface *s, vector to_light) {
    vector half = unit(plus(to_light, s->to_eye));
    double n_l = saturate(dot(s->normal, to_light)), n_h = saturate(dot(s->normal, half));
    double n_v = saturate(dot(s->normal, s->to_eye)), alpha2 = pow(s->roughness, 4);
    if (s->material.shading == PEN_SHADING_BLINN_PHONG)
        return blinn_phong(s, n_l, n_h);
    bool textbook = s->material.shading == PEN_SHADING_GGX_TEXTBOOK;
    if (n_l == 0 || (textbook && n_v == 0))
        return (lobes){0};

    double distribution = alpha2 / (M_PI * pow(n_h * n_h * (alpha2 - 1) + 1, 2));
    double root_l = smith_root(alpha2, n_l), root_v = smith_root(alpha2, n_v);
    double visibility =
        textbook ? 1 / ((n_l + root_l) * (n_v + root_v)) : 0.5 / (n_v * root_l + n_l * root_v);
    double grazing = pow(1 - saturate(dot(s->to_eye, half)), 5);
    vector fresnel = mixed(mixed(all(0.04), s->base, s->metallic), all(1), grazing);
    vector entering = minus(all(1), textbook ? fresnel : mixed(all(0.04), all(1), grazing));
    return (lobes){scaled(product(entering, s->base), (1 - s->metallic) * n_l / M_PI),
                   scaled(fresnel, distribution * visibility * n_l)};
}

/* ---- Lights --------------------------------------------------------------------------------- */

static double falloff(const pen_light_desc *light, double d) {
    double window = saturate(1 - pow(d / light->range, 4));
    const float *k = light->attenuation;
    if (light->falloff == PEN_FALLOFF_THREE)
        return window * window / pow(d, light->decay);
    if (light->falloff == PEN_FALLOFF_POLYNOMIAL)
        return window / (k[0] + k[1] * d + k[2] * d * d);
    return window / (d * d);
}

static double cone(const pen_light_desc *light, vector to_light) {
    double cosine = -dot(unit(from_floats(light->direction)), to_light);
    double outer = cos((double)light->outer_angle), inner = cos((double)light->inner_angle);
    if (light->inner_angle >= light->outer_angle)
        return cosine >= outer;
    double s = saturate((cosine - outer) / (inner - outer));
    return light->cone == PEN_CONE_SMOOTHSTEP ? s * s * (3 - 2 * s) : s * s;
}

static double transmittance(const job *work, const footprint *start, ray path, double distance) {
    crossing found[MOST_CROSSINGS];
    double open = 1;
    size_t count = cast(work->world, path, 1e-8 * start->at.t, distance, found);
    for (size_t i = 0; i < count && open > 0; i++)
        if (!(found[i].triangle->instance->flags & PEN_INSTANCE_NO_SHADOW))
            open *= 1 - opacity_at(work, &(footprint){found[i], {found[i], found[i]}});
    return open;
}

static vector shade(const job *work, const footprint *f, const surface *s, uint32_t *light_count) {
    uint32_t view = work->desc->view;
    vector sum = all(0);
    for (const pen_light_desc *light = work->lights; light < work->lights + work->light_count;
         light++) {
        bool distant = light->type == PEN_LIGHT_DIRECTIONAL;
        vector offset = distant ? scaled(from_floats(light->direction), -1)
                                : minus(from_floats(light->position), s->position);
        double distance = distant ? INFINITY : length(offset);
        if (light->flags & PEN_LIGHT_HIDDEN || (!distant && distance >= light->range))
            continue;
        vector to_light = unit(offset);
        double share = (distant ? 1 : falloff(light, distance)) *
                       (light->type == PEN_LIGHT_SPOT ? cone(light, to_light) : 1);
        *light_count += share > 0;
        if (share == 0 || dot(s->normal, to_light) <= 0)
            continue;
        if (light->flags & PEN_LIGHT_CAST_SHADOWS && work->desc->shadows != PEN_SHADOWS_OFF)
            share *= transmittance(work, f, (ray){s->position, to_light}, distance);
        lobes parts = reflect(s, to_light);
        vector reflected = plus(scaled(parts.diffuse, view != PEN_VIEW_SPECULAR),
                                scaled(parts.specular, view != PEN_VIEW_DIFFUSE));
        sum = plus(sum,
                   scaled(product(reflected, from_floats(light->color)), share * light->intensity));
    }
    if (s->material.shading == PEN_SHADING_UNLIT)
        return s->base;
    return plus(plus(sum, s->emissive),
                product(s->base, from_floats(work->scene->environment.ambient)));
}

/* ---- Pixels --------------------------------------------------------------------------------- */

/* Its t is depth along the view axis. */
static ray camera_ray(const job *work, double x, double y) {
    const pen_camera_desc *camera = work->camera;
    vector eye = from_floats(camera->eye), forward = unit(minus(from_floats(camera->target), eye));
    vector up = from_floats(camera->up);
    vector right = unit(cross(forward, length(up) > 0 ? up : vec(0, 1, 0)));
    double width = work->desc->width, height = work->desc->height;
    vector across = plus(scaled(right, (2 * x - width) / height),
                         scaled(cross(right, forward), 1 - 2 * y / height));
    if (camera->projection == PEN_PROJECTION_ORTHOGRAPHIC)
        return (ray){plus(eye, scaled(across, camera->height / 2.0)), forward};
    double fov_y = camera->fov_y > 0 ? camera->fov_y : M_PI_4;
    return (ray){eye, plus(forward, scaled(across, tan(fov_y / 2)))};
}

static reference_pixel render_pixel(const job *work, double x, double y) {
    crossing found[MOST_CROSSINGS];
    ray sight = camera_ray(work, x, y);
    double z_far = work->camera->z_far > 0 ? work->camera->z_far : INFINITY, open = 1;
    size_t count = cast(work->world, sight, work->camera->z_near, z_far, found);
    reference_pixel pixel = {0};
    for (size_t i = 0; i < count && open > 0; i++) {
        footprint f = {found[i],
                       {cross_plane(found[i].triangle, camera_ray(work, x + STEP, y)),
                        cross_plane(found[i].triangle, camera_ray(work, x, y + STEP))}};
        surface s = surface_at(work, &f, sight);
        if (s.opacity == 0)
            continue;
        uint32_t light_count = 0;
        vector color = shade(work, &f, &s, &light_count);
        if (!pixel.id)
            pixel = (reference_pixel){.albedo = s.base,
                                      .normal = s.normal,
                                      .depth = found[i].t,
                                      .id = found[i].triangle->instance_index + 1,
                                      .light_count = light_count};
        pixel.color = plus(pixel.color, scaled(color, open * s.opacity));
        open *= 1 - s.opacity;
    }
    pixel.alpha = work->desc->background == PEN_BACKGROUND_TRANSPARENT ? 1 - open : 1;
    if (work->desc->background == PEN_BACKGROUND_COLOR)
        pixel.color = plus(pixel.color, scaled(from_floats(work->desc->background_color), open));
    else if (pixel.alpha > 0)
        pixel.color = scaled(pixel.color, 1 / pixel.alpha);
    return pixel;
}

reference_pixel *reference_render(const pen_scene *scene, const pen_camera_desc *camera,
                                  const pen_render_desc *desc) {
    job work = {.scene = scene,
                .camera = camera,
                .desc = desc,
                .world = caster_create(scene),
                .lights = calloc(scene->lights.count + 1, sizeof *work.lights),
                .light_count = scene->lights.count};
    reference_pixel *pixels = calloc((size_t)desc->width * desc->height, sizeof *pixels);
    require(work.lights && pixels, "out of memory");
    for (size_t i = 0; i < work.light_count; i++) {
        work.lights[i].struct_size = sizeof *work.lights;
        assert_ok(pen_scene_get_light(scene, (pen_light_id){scene->lights.ids.items[i]},
                                      &work.lights[i]));
    }
    for (size_t y = 0; y < desc->height; y++)
        for (size_t x = 0; x < desc->width; x++)
            pixels[y * desc->width + x] = render_pixel(&work, (double)x + 0.5, (double)y + 0.5);
    free(work.lights);
    caster_destroy(work.world);
    return pixels;
}
