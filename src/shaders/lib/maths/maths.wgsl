const PI = 3.14159265358979;
const HUGE = 3.0e38;

fn square(x: f32) -> f32 {
    return x * x;
}

fn greatest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// Scales first, so that a vector whose squared length leaves the float range still works.
fn unit_or(v: vec3f, fallback: vec3f) -> vec3f {
    let size = greatest(abs(v));
    return select(fallback, normalize(v / size), size > 1e-37);
}

// An orthonormal, right-handed basis whose third column is the unit vector n (Duff et al. 2017).
fn basis_around(n: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, n.z >= 0.0);
    let a = -1.0 / (side + n.z);
    let b = n.x * n.y * a;
    return mat3x3f(vec3f(1.0 + side * n.x * n.x * a, side * b, -side * n.x),
                   vec3f(b, side + n.y * n.y * a, -n.y), n);
}

fn hash(value: u32) -> u32 {
    var x = value;
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

// In [0, 1).
fn fraction_of(bits: u32) -> f32 {
    return f32(bits >> 8u) * 5.9604645e-8;
}

// The environment and the ground are written for a world whose up is +Y. These go there and back.
fn y_up(world: vec3f, z_up: u32) -> vec3f {
    return select(world, vec3f(world.x, world.z, -world.y), z_up != 0u);
}

fn from_y_up(upright: vec3f, z_up: u32) -> vec3f {
    return select(upright, vec3f(upright.x, -upright.z, upright.y), z_up != 0u);
}
