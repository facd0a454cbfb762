// Small models of our own.
import { readFileSync } from "node:fs";
import { zstdCompressSync } from "node:zlib";
import { crc32 } from "node:zlib";
import { MeshoptEncoder } from "meshoptimizer";
import { PNG } from "pngjs";

export const [RED, GREEN, BLUE, WHITE] = [
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
    [255, 255, 255],
];

export function unlit(color, more = {}) {
    return {
        pbrMetallicRoughness: { baseColorFactor: [...color.map((byte) => byte / 255), 1], ...more },
        extensions: { KHR_materials_unlit: {} },
    };
}

const ARRAYS = [
    ["VEC3", [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0], { min: [-1, -1, 0], max: [1, 1, 0] }],
    ["VEC2", [0, 1, 1, 1, 0, 0, 1, 0]],
    ["SCALAR", [0, 2], { min: [0], max: [2] }],
    ["VEC3", [0, 0, 0, 2, 0, 0]],
];

/** Moves node 0 two units to the right in two seconds. */
export const SLIDE = {
    samplers: [{ input: 2, output: 3 }],
    channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
};

/**
 * A square from -1 to 1 that faces +Z, and a camera that sees from -2 to 2: in a square picture it
 * covers the middle half. `changes` replaces members of the glTF, and `primitive` adds to the mesh.
 */
export function square(changes = {}, primitive = {}) {
    const parts = ARRAYS.map(([, values]) => Buffer.from(new Float32Array(values).buffer));
    const bin = Buffer.concat(parts);
    const json = {
        asset: { version: "2.0" },
        extensionsUsed: ["KHR_materials_unlit"],
        scenes: [{ nodes: [0, 1] }],
        nodes: [{ mesh: 0 }, { camera: 0, translation: [0, 0, 5] }],
        cameras: [{ type: "orthographic", orthographic: { xmag: 2, ymag: 2, znear: 1, zfar: 9 } }],
        meshes: [
            {
                primitives: [
                    {
                        attributes: { POSITION: 0, TEXCOORD_0: 1 },
                        mode: 5,
                        material: 0,
                        ...primitive,
                    },
                ],
            },
        ],
        materials: [unlit(RED)],
        accessors: ARRAYS.map(([type, values, bounds], i) => ({
            bufferView: i,
            componentType: 5126,
            type,
            count: values.length / { SCALAR: 1, VEC2: 2, VEC3: 3 }[type],
            ...bounds,
        })),
        bufferViews: parts.map((part, i) => ({
            buffer: 0,
            byteOffset: Buffer.concat(parts.slice(0, i)).length,
            byteLength: part.length,
        })),
        buffers: [{ byteLength: bin.length }],
        ...changes,
    };
    return { json, bin };
}

/** The square, showing an image texel for texel. */
export function texturedSquare(uri) {
    return square({
        materials: [unlit(WHITE, { baseColorTexture: { index: 0 } })],
        textures: [{ source: 0, sampler: 0 }],
        samplers: [{ magFilter: 9728 }],
        images: [{ uri }],
    });
}

/** The square, with positions that only a decoder of EXT_meshopt_compression can read. */
export async function compressedWithMeshopt({ json, bin }) {
    await MeshoptEncoder.ready;
    const { byteLength } = json.bufferViews[0];
    const layout = { count: 4, byteStride: 12, mode: "ATTRIBUTES" };
    const packed = MeshoptEncoder.encodeGltfBuffer(bin.subarray(0, byteLength), 4, 12, layout.mode);
    const all = Buffer.concat([bin, packed, Buffer.alloc(-packed.length & 3)]);
    const source = { buffer: 0, byteOffset: bin.length, byteLength: packed.length, ...layout };
    json.bufferViews[0] = {
        buffer: 1,
        byteLength,
        extensions: { EXT_meshopt_compression: source },
    };
    json.buffers = [
        { byteLength: all.length },
        { byteLength, extensions: { EXT_meshopt_compression: { fallback: true } } },
    ];
    json.extensionsUsed.push("EXT_meshopt_compression");
    json.extensionsRequired = ["EXT_meshopt_compression"];
    return { json, bin: all.fill(0, 0, byteLength) };
}

/** UASTC under Zstandard, 20x16 pixels in one colour. */
export function solidKtx2([red, green, blue]) {
    const [SOLID_MODE, LEVEL_SIZE_AT, LEVEL_AT] = [0x17n, 88, 160];
    const seed = new URL("../../../../tests/fuzz/seeds/ktx2/uastc_zstd.ktx2", import.meta.url);
    const block = Buffer.alloc(16);
    const rgba = Buffer.from([red, green, blue, 255]).readUInt32LE();
    block.writeBigUInt64LE((BigInt(rgba) << 5n) | SOLID_MODE);
    const level = zstdCompressSync(Buffer.alloc(20 * block.length, block));
    const header = readFileSync(seed).subarray(0, LEVEL_AT);
    header.writeUInt32LE(level.length, LEVEL_SIZE_AT);
    return Buffer.concat([header, level]);
}

export function glb({ json, bin }) {
    const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
    const text = Buffer.from(JSON.stringify(json));
    const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
    const header = words(0x46546c67, 2, 28 + padded.length + bin.length, padded.length, 0x4e4f534a);
    return Buffer.concat([header, padded, words(bin.length, 0x004e4942), bin]);
}

function pngChunk(type, data) {
    const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    chunk.writeUInt32BE(data.length);
    chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
    return chunk;
}

/** Exif data that tells viewers to turn the picture upside down. */
const UPSIDE_DOWN = Buffer.from("4d4d002a00000008000101120003000000010003000000000000", "hex");

/** One row of RGBA texels, with a gamma and an orientation that a model's reader must ignore. */
export function png(...texels) {
    const plain = PNG.sync.write({
        width: texels.length,
        height: 1,
        data: Buffer.from(texels.flat()),
    });
    const gammaOfOne = pngChunk("gAMA", Buffer.from("000186a0", "hex"));
    const afterHeader = 33;
    const extras = [gammaOfOne, pngChunk("eXIf", UPSIDE_DOWN)];
    return Buffer.concat([plain.subarray(0, afterHeader), ...extras, plain.subarray(afterHeader)]);
}

export function withOrientation(jpeg) {
    const segment = Buffer.concat([Buffer.from("\xff\xe1\0\0Exif\0\0", "latin1"), UPSIDE_DOWN]);
    segment.writeUInt16BE(segment.length - 2, 2);
    return Buffer.concat([jpeg.subarray(0, 2), segment, jpeg.subarray(2)]);
}
