// Has the browser decode an image into exactly the bytes that its file holds.

const TILE_SIDE = 2048; // a multiple of 64, since rows are copied in steps of 256 bytes
const MOST_PIXELS = 2 ** 28;

/** @typedef {{width: number, height: number, pixels: Uint8Array}} Image */

/**
 * Browsers turn a JPEG or a PNG as its Exif data says, which models do not expect.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function withoutExif(bytes) {
    const [JPEG_START, EXIF_SEGMENT, SCAN_START] = [0xffd8, 0xffe1, 0xffda];
    const [PNG_START, EXIF_CHUNK, DATA_CHUNK] = [0x8950, 0x65584966, 0x49444154];
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const isJpeg = view.getUint16(0) === JPEG_START;
    if (!isJpeg && view.getUint16(0) !== PNG_START) return new Blob([bytes]);
    let at = isJpeg ? 2 : 8;
    while (at + 8 <= bytes.length) {
        const kind = isJpeg ? view.getUint16(at) : view.getUint32(at + 4);
        const end = at + (isJpeg ? 2 + view.getUint16(at + 2) : 12 + view.getUint32(at));
        if (kind === (isJpeg ? SCAN_START : DATA_CHUNK)) break;
        if (kind === (isJpeg ? EXIF_SEGMENT : EXIF_CHUNK))
            return new Blob([bytes.subarray(0, at), bytes.subarray(end)]);
        at = end;
    }
    return new Blob([bytes]);
}

/**
 * A 2D canvas would multiply colours by alpha, so the pixels go through a texture.
 * @param {GPUDevice} device
 * @param {ImageBitmap} bitmap
 * @param {[x: number, y: number]} origin
 * @param {Uint8Array} pixels of the whole image
 */
async function copyTile(device, bitmap, origin, pixels) {
    const [x, y] = origin;
    const size = [Math.min(TILE_SIDE, bitmap.width - x), Math.min(TILE_SIDE, bitmap.height - y)];
    const bytesPerRow = Math.ceil(size[0] / 64) * 256;
    const { COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
    const texture = device.createTexture({
        size,
        format: "rgba8unorm",
        usage: COPY_SRC | COPY_DST | RENDER_ATTACHMENT,
    });
    const buffer = device.createBuffer({
        size: bytesPerRow * size[1],
        usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    try {
        device.queue.copyExternalImageToTexture({ source: bitmap, origin }, { texture }, size);
        const encoder = device.createCommandEncoder();
        encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, size);
        device.queue.submit([encoder.finish()]);
        await buffer.mapAsync(GPUMapMode.READ);
        const rows = buffer.getMappedRange();
        for (let row = 0; row < size[1]; row++)
            pixels.set(
                new Uint8Array(rows, row * bytesPerRow, size[0] * 4),
                ((y + row) * bitmap.width + x) * 4,
            );
    } finally {
        texture.destroy();
        buffer.destroy();
    }
}

/**
 * An image past the library's limit gets its size but no pixels, and the library refuses it.
 * @param {GPUDevice} device
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<Image>}
 */
export async function decodeImage(device, bytes) {
    const bitmap = await createImageBitmap(withoutExif(bytes), {
        premultiplyAlpha: "none",
        colorSpaceConversion: "none",
    });
    try {
        const { width, height } = bitmap;
        if (width * height > MOST_PIXELS) return { width, height, pixels: new Uint8Array() };
        const pixels = new Uint8Array(width * height * 4);
        for (let y = 0; y < height; y += TILE_SIDE)
            for (let x = 0; x < width; x += TILE_SIDE)
                await copyTile(device, bitmap, [x, y], pixels);
        return { width, height, pixels };
    } finally {
        bitmap.close();
    }
}
