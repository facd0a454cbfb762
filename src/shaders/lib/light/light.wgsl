// The one interface to every kind of light; kinds/ has a file for each.
//   bounds    light_in_range(), and the sphere of Light.radius around Light.position
//   evaluate  light_arriving() as from one point; source_projected_solid_angle() over its size
//   sample    light_sample()
//   pdf       source_hit(), with the radiance that goes with it

#include "lib/light/kinds/directional.wgsl"
#include "lib/light/kinds/disc.wgsl"
#include "lib/light/kinds/point.wgsl"
#include "lib/light/kinds/rect.wgsl"
#include "lib/light/kinds/sphere.wgsl"
#include "lib/light/kinds/tube.wgsl"

// ---- As a point

struct Arrival {
    direction: vec3f, // towards the light
    distance: f32,
    irradiance: vec3f, // on a surface that faces the light
}

// The cheap test that comes before all others.
fn light_in_range(index: u32, position: vec3f) -> bool {
    let light = light_at(index);
    let offset = light.position - position;
    return dot(offset, offset) < light.range_squared;
}

// Before its profile and its image, and as if it shone all around.
fn light_unfiltered(index: u32, position: vec3f) -> Arrival {
    let light = light_at(index);
    let offset = light.position - position;
    let distance_squared = dot(offset, offset);
    // A light that lies on the point adds nothing.
    let inverse_distance = select(0.0, inverseSqrt(distance_squared), distance_squared > 1e-30);
    var arrival = Arrival(offset * inverse_distance, distance_squared * inverse_distance, light.color);
    var falloff = inverse_distance * inverse_distance;
    if (light.flags & (LIGHT_ODD_FALLOFF | LIGHT_SPOT | LIGHT_DIRECTIONAL)) != 0u {
        let rest = light_at(index);
        if (light.flags & LIGHT_ODD_FALLOFF) != 0u && falloff > 0.0 {
            falloff = odd_falloff(light_at(index), arrival.distance);
        }
        if (light.flags & LIGHT_SPOT) != 0u {
            falloff *= cone_factor(rest, arrival.direction);
        }
        if (light.flags & LIGHT_DIRECTIONAL) != 0u {
            arrival.direction = -rest.direction;
            arrival.distance = HUGE;
            falloff = 1.0;
        }
    }
    arrival.irradiance *= range_window(light, distance_squared) * falloff;
    return arrival;
}

// The share of its intensity that a rect, disc or tube seems to send to a point; 1 for other kinds.
// It is 0 only where no light arrives.
fn shape_factor(light: Light, arrival: Arrival) -> f32 {
    if (light.flags & (LIGHT_FLAT | LIGHT_TUBE)) == 0u {
        return 1.0;
    }
    let cosine = -dot(arrival.direction, light.direction);
    let facing = select(saturate(cosine), sqrt(max(1.0 - cosine * cosine, 1e-4)), (light.flags & LIGHT_TUBE) != 0u);
    return facing / (1.0 + light.shape.x * light.shape.y / max(square(arrival.distance), 1e-30));
}

// Exact for a light with no size, and for a sphere that stands clear of the horizon.
fn light_arriving(index: u32, position: vec3f) -> Arrival {
    var arrival = light_unfiltered(index, position);
#if AREA_LIGHTS
    arrival.irradiance *= shape_factor(light_at(index), arrival);
#endif
#if LIGHT_TABLES
    if (light_flags(index) & (LIGHT_FILTERED | LIGHT_FLAT)) == LIGHT_FILTERED && greatest(arrival.irradiance) > 0.0 {
        arrival.irradiance *= point_filter(light_at(index), arrival.direction);
    }
#endif
    return arrival;
}

// ---- With its size

// A light with a size, as one point sees it.
struct Source {
    flags: u32,
    tables: u32,
    axes: mat3x3f,
    at: vec3f, // that point, in those axes
    size: vec2f,
    sweep: vec2f,    // of a rect
    radiance: vec3f, // before source_pattern(); 0 if the point gets none
}

// From inside, a sphere is a point.
fn light_has_size(index: u32, position: vec3f) -> bool {
#if AREA_LIGHTS
    let light = light_at(index);
    let offset = light.position - position;
    let outside = dot(offset, offset) > light.radius * light.radius;
    return (light.flags & select(LIGHT_FLAT | LIGHT_TUBE, LIGHT_AREA, outside)) != 0u;
#else
    return false;
#endif
}

// For a light that light_has_size() there.
#noinline
fn light_source(light: Light, position: vec3f) -> Source {
    let axes = light_axes(light);
    let at = (position - light.position) * axes;
    var source = Source(light.flags, light.tables, axes, at, light.shape, vec2f(0.0), vec3f(0.0));
    if (light.flags & LIGHT_SPHERE) != 0u {
        source.size = vec2f(light.radius);
        source.radiance = point_intensity(light, -normalize(axes * at), length(at)) / (PI * light.radius * light.radius);
        return source;
    }
    let is_lit = select(at.z > 1e-5 * light.radius, length(at.xy) > light.shape.x, (light.flags & LIGHT_TUBE) != 0u);
    if is_lit {
        let seen_area = light.shape.x * light.shape.y * select(4.0, PI, (light.flags & LIGHT_DISC) != 0u);
        source.radiance = light.color * (range_window(light, dot(at, at)) / seen_area);
        if (light.flags & LIGHT_RECT) != 0u {
            source.sweep = rect_sweep(light.shape, at);
        }
    }
    return source;
}

// These two take and give directions in the source's axes.
#noinline
fn source_sample(source: Source, random: vec2f) -> SourceRay {
    if (source.flags & LIGHT_SPHERE) != 0u {
        return sphere_sample(source.size.x, source.at, random);
    }
    if (source.flags & LIGHT_RECT) != 0u {
        return rect_sample(source.size, source.sweep, source.at, random);
    }
    if (source.flags & LIGHT_DISC) != 0u {
        return disc_sample(source.size.x, source.at, random);
    }
    return tube_sample(source.size, source.at, random);
}

#noinline
fn source_hit(source: Source, direction: vec3f) -> SourceRay {
    if (source.flags & LIGHT_SPHERE) != 0u {
        return sphere_hit(source.size.x, source.at, direction);
    }
    if (source.flags & LIGHT_RECT) != 0u {
        return rect_hit(source.size, source.sweep, source.at, direction);
    }
    if (source.flags & LIGHT_DISC) != 0u {
        return disc_hit(source.size.x, source.at, direction);
    }
    return tube_hit(source.size, source.at, direction);
}

// What multiplies the radiance along one ray: a flat light's profile and image.
fn source_pattern(source: Source, ray: SourceRay) -> vec3f {
    var pattern = vec3f(1.0);
#if LIGHT_TABLES
    if (source.flags & LIGHT_FLAT) != 0u {
        // A profile is an intensity, which already holds the cosine that a flat surface brings.
        if (source.tables & 0xffffu) != 0u {
            pattern = profile_share(source.tables & 0xffffu, -ray.direction) / max(-ray.direction.z, 0.01);
        }
        if source.tables > 0xffffu {
            let place = (source.at + ray.direction * ray.distance).xy / source.size;
            pattern *= image_color(source.tables >> 16u, vec2f(-place.x, place.y), false);
        }
    }
#endif
    return pattern;
}

fn source_corner(source: Source, corner: u32) -> vec3f {
    if (source.flags & LIGHT_RECT) != 0u {
        return rect_corner(source.size, corner);
    }
    if (source.flags & LIGHT_DISC) != 0u {
        return disc_corner(source.size.x, source.at, corner);
    }
    return tube_corner(source.size, source.at, corner);
}

// An edge's term in Lambert's formula. Taking the edge itself keeps a far one exact.
fn lambert_term(start: vec3f, edge: vec3f, normal: vec3f) -> f32 {
    let across = cross(start, edge);
    let sine = length(across);
    let cosine = dot(start, start + edge);
    if sine < 0.2 * cosine {
        let t = square(sine / cosine);
        return dot(across, normal) * (1.0 - t * (1.0 / 3.0 - t * (0.2 - t / 7.0))) / cosine;
    }
    return select(0.0, dot(across, normal) * atan2(sine, cosine) / sine, sine > 1e-30);
}

// The irradiance for each unit of radiance, on a surface with this normal in the source's axes.
#noinline
fn source_projected_solid_angle(source: Source, normal: vec3f) -> f32 {
    if (source.flags & LIGHT_SPHERE) != 0u {
        return sphere_projected_solid_angle(source.size.x, source.at, normal);
    }
    if (source.flags & LIGHT_DISC) != 0u && disc_is_above_horizon(source.size.x, source.at, normal) {
        return disc_projected_solid_angle(source.size.x, source.at, normal);
    }
    let count = select(select(TUBE_CORNERS, DISC_CORNERS, (source.flags & LIGHT_DISC) != 0u), RECT_CORNERS,
                       (source.flags & LIGHT_RECT) != 0u);
    var sum = 0.0;
    var start = source_corner(source, count - 1u);
    // The outline is closed along the horizon, by way of the first place where it crosses that.
    var first_crossing = vec3f(0.0);
    var has_crossed = false;
    for (var corner = 0u; corner < count; corner++) {
        let end = source_corner(source, corner);
        let heights = vec2f(dot(start - source.at, normal), dot(end - source.at, normal));
        let above = heights > vec2f(0.0);
        var crossing = end;
        if above.x != above.y {
            crossing = mix(start, end, heights.x / (heights.x - heights.y));
            first_crossing = select(crossing, first_crossing, has_crossed);
            has_crossed = true;
            sum += lambert_term(first_crossing - source.at, crossing - first_crossing, normal) * select(-1.0, 1.0, above.y);
        }
        if any(above) {
            let near = select(crossing, start, above.x);
            sum += lambert_term(near - source.at, select(crossing, end, above.y) - near, normal);
        }
        start = end;
    }
    return 0.5 * abs(sum);
}

// ---- Either way

// Light that arrives along one ray, if nothing is in the way.
struct LightSample {
    direction: vec3f,
    distance: f32,
    radiance: vec3f, // over the pdf, it is the irradiance on a surface that faces it
    pdf: f32,        // per solid angle, or a plain probability for a light with no size
    shadowed: bool,
    // A scattered ray can find this light too, if that ray's pdf is above this.
    found_above: f32,
}

// Rays from broader lobes do not look for lights: sampling the light serves those well.
const LEAST_GLOSSY_PDF = 1.0;

fn casts_shadows(flags: u32) -> bool {
#if SHADOWS
    return (flags & LIGHT_SHADOWS) != 0u;
#else
    return false;
#endif
}

#noinline
fn light_sample(index: u32, position: vec3f, random: vec2f) -> LightSample {
    let flags = light_flags(index);
    let shadowed = casts_shadows(flags);
    if light_has_size(index, position) {
        let source = light_source(light_at(index), position);
        if greatest(source.radiance) <= 0.0 {
            return LightSample();
        }
        let ray = source_sample(source, random);
        return LightSample(source.axes * ray.direction, ray.distance, source.radiance * source_pattern(source, ray), ray.pdf,
                           shadowed, select(HUGE, LEAST_GLOSSY_PDF, shadowed));
    }
    let arrival = light_arriving(index, position);
    var direction = arrival.direction;
    if (flags & LIGHT_DIRECTIONAL) != 0u {
        direction = directional_sample(light_at(index), random);
    }
    return LightSample(direction, arrival.distance, arrival.irradiance, 1.0, shadowed && (flags & LIGHT_SPHERE) == 0u, HUGE);
}

struct ShadowRay {
    direction: vec3f,
    length: f32,
}

// From `origin`, which lies just off `position`, to what is `distance` along `direction` from there.
fn shadow_ray(position: vec3f, direction: vec3f, distance: f32, origin: vec3f) -> ShadowRay {
    if distance >= HUGE {
        return ShadowRay(direction, HUGE);
    }
    let offset = (position - origin) + direction * distance;
    let reach = max(length(offset), 1e-18);
    // Stop short, or a lamp that is set on a wall would be shadowed by it at random.
    return ShadowRay(offset / reach, max(reach * 0.9999 - 2e-6 * greatest(abs(origin + offset)), 0.0));
}
