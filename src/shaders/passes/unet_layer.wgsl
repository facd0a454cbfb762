// One layer of the denoiser's network: a 3x3 convolution, a bias and a ReLU. It may enlarge its
// source and join a second one to it before, and pool its result after.

#arguments UnetLayerArgs
#include "lib/frame/step.wgsl"
#include "lib/film/unet.wgsl"

// For each thread's channels: their biases, then four matrices for each tap of each input plane.
@bind var<storage> unet_weights: array<mat4x4f>;

// Four planes, each with the thread's four pixels as columns.
struct Sums {
    planes: array<mat4x4f, 4>,
}

// A product and a sum of matrices would take a quarter more instructions.
fn add_product(sum: vec4f, weights: mat4x4f, x: vec4f) -> vec4f {
    let two = fma(weights[1], x.yyyy, fma(weights[0], x.xxxx, sum));
    return fma(weights[3], x.wwww, fma(weights[2], x.zzzz, two));
}

fn add_products(sums: mat4x4f, weights: mat4x4f, pixels: mat4x4f) -> mat4x4f {
    return mat4x4f(add_product(sums[0], weights, pixels[0]), add_product(sums[1], weights, pixels[1]),
                   add_product(sums[2], weights, pixels[2]), add_product(sums[3], weights, pixels[3]));
}

fn add_tap(sums: Sums, first: u32, pixels: mat4x4f) -> Sums {
    return Sums(array(add_products(sums.planes[0], unet_weights[first], pixels),
                      add_products(sums.planes[1], unet_weights[first + 1u], pixels),
                      add_products(sums.planes[2], unet_weights[first + 2u], pixels),
                      add_products(sums.planes[3], unet_weights[first + 3u], pixels)));
}

// Four neighbours in a row, with zeros past the edges, where coordinates have wrapped round.
fn read_row(plane: u32, size: vec2u, halvings: u32, first: vec2u) -> mat4x4f {
    let xs = first.x + vec4u(0u, 1u, 2u, 3u);
    let inside = select(vec4f(0.0), vec4f(xs < size.xxxx), first.y < size.y);
    let at = plane + (min(first.y, size.y - 1u) >> halvings) * (size.x >> halvings) +
             (min(xs, size.xxxx - 1u) >> vec4u(halvings));
    return mat4x4f(inside.x * unet_tensors[at.x], inside.y * unet_tensors[at.y],
                   inside.z * unet_tensors[at.z], inside.w * unet_tensors[at.w]);
}

fn spread(bias: vec4f) -> mat4x4f {
    return mat4x4f(bias, bias, bias, bias);
}

fn convolve(corner: vec2u, size: vec2u, block: u32) -> Sums {
    let args = current.args;
    let planes = args.source_planes + args.skip_planes;
    var weights = args.weights + block * (1u + 36u * planes);
    let biases = unet_weights[weights];
    weights++;
    var sums = Sums(array(spread(biases[0]), spread(biases[1]), spread(biases[2]), spread(biases[3])));
    for (var i = 0u; i < planes; i++) {
        let is_skip = i >= args.source_planes;
        let halvings = u32(args.skip_planes > 0u && !is_skip);
        let plane = unet_plane(select(args.source, args.skip, is_skip),
                               select(i, i - args.source_planes, is_skip), args.level + halvings);
        var upper = read_row(plane, size, halvings, corner - 1u);
        for (var row = 0u; row < 3u; row++) {
            let lower = read_row(plane, size, halvings, vec2u(corner.x - 1u, corner.y + row));
            sums = add_tap(sums, weights, mat4x4f(upper[0], upper[1], lower[0], lower[1]));
            sums = add_tap(sums, weights + 4u, mat4x4f(upper[1], upper[2], lower[1], lower[2]));
            sums = add_tap(sums, weights + 8u, mat4x4f(upper[2], upper[3], lower[2], lower[3]));
            weights += 12u;
            upper = lower;
        }
    }
    return sums;
}

fn write_pixel(plane: u32, size: vec2u, pixel: vec2u, sum: vec4f) {
    if all(pixel < size) {
        unet_tensors[plane + pixel.y * size.x + pixel.x] = max(sum, vec4f(0.0));
    }
}

fn write_pixels(index: u32, corner: vec2u, size: vec2u, sums: mat4x4f) {
    let plane = unet_plane(current.args.destination, index, current.args.level + current.args.pools);
    if current.args.pools != 0u {
        write_pixel(plane, size / 2u, corner / 2u, max(max(sums[0], sums[1]), max(sums[2], sums[3])));
        return;
    }
    write_pixel(plane, size, corner, sums[0]);
    write_pixel(plane, size, corner + vec2u(1u, 0u), sums[1]);
    write_pixel(plane, size, corner + vec2u(0u, 1u), sums[2]);
    write_pixel(plane, size, corner + 1u, sums[3]);
}

// Groups that read the same pixels come one after another, so that those stay in the cache.
@compute @workgroup_size(UNET_CELL / 2u, UNET_CELL / 2u)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let size = unet_tile.size >> vec2u(current.args.level);
    let columns = (size.x + UNET_CELL - 1u) / UNET_CELL;
    let corner = UNET_CELL * vec2u(group.y % columns, group.y / columns) + 2u * thread.xy;
    if any(corner >= size) {
        return;
    }
    let sums = convolve(corner, size, group.x);
    write_pixels(4u * group.x, corner, size, sums.planes[0]);
    write_pixels(4u * group.x + 1u, corner, size, sums.planes[1]);
    write_pixels(4u * group.x + 2u, corner, size, sums.planes[2]);
    write_pixels(4u * group.x + 3u, corner, size, sums.planes[3]);
}
