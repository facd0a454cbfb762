// WGSL's built-in functions, made of the few in builtins.c. A parameter with no type takes any, and
// operators, conversions and bitcasts here work on each component of a vector. Being plain
// arithmetic, these give the same bits at every width.

// ---- Numbers ----

fn clamp(x, low, high) { return min(max(x, low), high); }
fn saturate(x) { return clamp(x, 0.0, 1.0); }
fn mix(a, b, t) { return a * (1.0 - t) + b * t; }
fn fract(x) { return x - floor(x); }
fn step(edge, x) { return select(0.0, 1.0, edge <= x); }
fn sign(x) { return select(select(x * 0, x * 0 + 1, x > 0), x * 0 - 1, x < 0); }
fn inverseSqrt(x) { return 1.0 / sqrt(x); }
fn degrees(x) { return x * 57.29577951308232; }
fn radians(x) { return x * 0.017453292519943295; }
fn ldexp(x, exponent) { return x * exp2(f32(exponent)); }

fn smoothstep(low, high, x) {
    const t = saturate((x - low) / (1.0 * high - low));
    return t * t * (3.0 - 2.0 * t);
}

// ---- Exponentials and angles, with the coefficients of Moshier's Cephes library ----

fn exp2(x) {
    let bounded = clamp(f32(x), -127.0, 128.0);
    let whole = round(bounded);
    let z = bounded - whole;
    let p = ((((1.535336188319500e-4 * z + 1.339887440266574e-3) * z + 9.618437357674640e-3) * z +
              5.550332471162809e-2) * z + 2.402264791363012e-1) * z + 6.931472028550421e-1;
    // Adding 1.5 * 2^23 leaves the integer in the low bits.
    return (p * z + 1.0) * bitcast<f32>(bitcast<u32>(whole + 12583039.0) << 23u);
}

fn log2(x) {
    let bits = bitcast<i32>(f32(x));
    let exponent = (bits - 0x3f3504f3) >> 23u; // which leaves the rest within sqrt(2) of 1
    let z = bitcast<f32>(bits - (exponent << 23u)) - 1.0;
    let p = (((((((7.0376836292e-2 * z - 1.1514610310e-1) * z + 1.1676998740e-1) * z - 1.2420140846e-1) * z +
                1.4249322787e-1) * z - 1.6668057665e-1) * z + 2.0000714765e-1) * z - 2.4999993993e-1) * z + 3.3333331174e-1;
    return select(f32(exponent) + ((p * z - 0.5) * z + 1.0) * z * 1.4426950408889634, -3.4e38, x == 0.0);
}

fn exp(x) { return exp2(x * 1.4426950408889634); }
fn log(x) { return log2(x) * 0.6931471805599453; }
fn pow(x, y) { return exp2(y * log2(x)); }

fn sine_after(x, quarter_turns) {
    let n = round(f32(x) * 0.6366197723675814);
    let r = (x - n * 1.5707963705062866) + n * 4.371139e-8;
    let z = r * r;
    let sine = ((-1.9515295891e-4 * z + 8.3321608736e-3) * z - 1.6666654611e-1) * z * r + r;
    let cosine = (((2.443315711809948e-5 * z - 1.388731625493765e-3) * z + 4.166664568298827e-2) * z - 0.5) * z + 1.0;
    let quadrant = bitcast<u32>(n + 12582912.0) + quarter_turns;
    return bitcast<f32>(bitcast<u32>(select(sine, cosine, (quadrant & 1u) != 0u)) ^ ((quadrant & 2u) << 30u));
}

fn sin(x) { return sine_after(x, 0u); }
fn cos(x) { return sine_after(x, 1u); }
fn tan(x) { return sin(x) / cos(x); }

// The polynomial is Abramowitz and Stegun's 4.4.49.
fn atan2(y, x) {
    let across = abs(f32(x));
    let up = abs(f32(y));
    let t = min(across, up) / max(max(across, up), 1.2e-38);
    let z = t * t;
    let p = ((((((0.0028662257 * z - 0.0161657367) * z + 0.0429096138) * z - 0.0752896400) * z + 0.1065626393) * z -
              0.1420889944) * z + 0.1999355085) * z - 0.3333314528;
    let flat = p * z * t + t;
    let right = select(flat, 1.5707963267948966 - flat, up > across);
    let angle = select(right, 3.141592653589793 - right, x < 0.0);
    return bitcast<f32>(bitcast<u32>(angle) | (bitcast<u32>(f32(y)) & 0x80000000u));
}

fn atan(x) { return atan2(x, 1.0); }
fn asin(x) { return atan2(x, sqrt((1.0 - x) * (1.0 + x))); }
fn acos(x) { return atan2(sqrt((1.0 - x) * (1.0 + x)), x); }
fn sinh(x) { return 0.5 * (exp(x) - exp(-x)); }
fn cosh(x) { return 0.5 * (exp(x) + exp(-x)); }
fn tanh(x) { return 1.0 - 2.0 / (exp(2.0 * x) + 1.0); }

// ---- Vectors ----

fn length(v) { return sqrt(dot(v, v)); }
fn distance(a, b) { return length(a - b); }
fn normalize(v) { return v * inverseSqrt(dot(v, v)); }
fn cross(a, b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
fn reflect(incident, normal) { return incident - normal * (2.0 * dot(normal, incident)); }
fn faceForward(normal, incident, reference) { return select(-normal, normal, dot(incident, reference) < 0.0); }
fn determinant(m: mat3x3f) { return dot(m[0], cross(m[1], m[2])); }

fn refract(incident, normal, eta) {
    let cosine = dot(normal, incident);
    let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    return select(incident * eta - normal * (eta * cosine + sqrt(k)), 0.0, k < 0.0);
}

// ---- Bits ----

fn swap_bits(x, lower, shift) { return ((x >> shift) & lower) | ((x & lower) << shift); }

fn reverseBits(x) {
    let bytes = swap_bits(swap_bits(swap_bits(u32(x), 0x55555555u, 1u), 0x33333333u, 2u), 0x0f0f0f0fu, 4u);
    return bitcastLike(x, swap_bits(swap_bits(bytes, 0x00ff00ffu, 8u), 0x0000ffffu, 16u));
}

fn smear(x, shift) { return x | (x >> shift); }

fn countLeadingZeros(x) {
    return bitcastLike(x, 32u - countOneBits(smear(smear(smear(smear(smear(u32(x), 1u), 2u), 4u), 8u), 16u)));
}

fn firstLeadingBit(x) { return 31 - countLeadingZeros(select(x, ~x, x < 0)); }
fn firstTrailingBit(x) { return select(countTrailingZeros(x), ~(x * 0), x == 0); }

fn extractBits(x, offset, count) {
    let start = min(offset, 32u);
    let kept = min(count, 32u - start);
    return select((x << (32u - start - kept)) >> (32u - kept), 0, kept == 0u);
}

fn insertBits(x, bits, offset, count) {
    let start = min(offset, 32u);
    let kept = min(count, 32u - start);
    let mask = bitcastLike(x, select((0xffffffffu >> (32u - kept)) << start, 0u, kept == 0u));
    return (x & ~mask) | ((bits << start) & mask);
}

// ---- Packing ----

fn level_of(x, least, top) { return bitcast<u32>(i32(floor(0.5 + top * clamp(x, least, 1.0)))); }
fn pack_halves(v) { return (v.x & 0xffffu) | (v.y << 16u); }
fn pack4xU8(v) { return (v.x & 255u) | ((v.y & 255u) << 8u) | ((v.z & 255u) << 16u) | (v.w << 24u); }
fn pack4x8unorm(v) { return pack4xU8(level_of(v, 0.0, 255.0)); }
fn pack4x8snorm(v) { return pack4xU8(level_of(v, -1.0, 127.0)); }
fn pack2x16unorm(v) { return pack_halves(level_of(v, 0.0, 65535.0)); }
fn pack2x16snorm(v) { return pack_halves(level_of(v, -1.0, 32767.0)); }

fn unpack4xU8(word: u32) { return (word >> vec4u(0u, 8u, 16u, 24u)) & 255u; }
fn unpack4x8unorm(word: u32) { return f32(i32(unpack4xU8(word))) * (1.0 / 255.0); }
fn unpack4x8snorm(word: u32) { return max(f32(i32(word << vec4u(24u, 16u, 8u, 0u)) >> 24u) * (1.0 / 127.0), -1.0); }
fn unpack2x16unorm(word: u32) { return f32(i32(vec2u(word & 0xffffu, word >> 16u))) * (1.0 / 65535.0); }
fn unpack2x16snorm(word: u32) { return max(f32(i32(word << vec2u(16u, 0u)) >> 16u) * (1.0 / 32767.0), -1.0); }

fn pack2x16float(v: vec2f) {
    let size = min(abs(v), 65504.0);
    let bits = bitcast<u32>(size);
    let normal = (bits - 0x38000000u + 0xfffu + ((bits >> 13u) & 1u)) >> 13u;
    let half = select(normal, u32(round(size * 16777216.0)), size < 6.103515625e-5);
    return pack_halves(half | ((bitcast<u32>(v) >> 16u) & 0x8000u));
}

fn unpack2x16float(word: u32) {
    let halves = vec2u(word, word >> 16u);
    let bits = halves & 0x7fffu;
    let size = select(bitcast<f32>((bits << 13u) + 0x38000000u), f32(i32(bits)) / 16777216.0, bits < 0x400u);
    return bitcast<f32>(bitcast<u32>(size) | ((halves & 0x8000u) << 16u));
}

// ---- Invocations together ----

struct Exchange {
    old_value: u32,
    exchanged: bool,
}

fn atomicCompareExchangeWeak(pointer, expected, wanted) {
    let old = atomicReplace(pointer, expected, wanted);
    return Exchange(old, old == expected);
}

fn workgroupUniformLoad(pointer) {
    workgroupBarrier();
    let value = *pointer;
    workgroupBarrier();
    return value;
}
