// Draco's WebAssembly decoder. Arrays that it gives last until its next call.
/* global DracoDecoderModule */
import { make } from "./dom.js";

/** @typedef {import("./draco_module.js").DracoModule} DracoModule */

// By draco::DataType.
/** @type {Record<number, {BYTES_PER_ELEMENT: number, new (buffer: ArrayBuffer, offset: number, length: number): ArrayLike<number>}>} */
const ARRAY_TYPES = {
    1: Int8Array,
    2: Uint8Array,
    3: Int16Array,
    4: Uint16Array,
    5: Int32Array,
    6: Uint32Array,
    9: Float32Array,
};

export class Draco {
    #scratch = 0;

    static async fetch() {
        const src = new URL("decoders/draco3d/draco_decoder_nodejs.js", import.meta.url).href;
        await new Promise((onload, onerror) =>
            document.head.append(make("script", { src, onload, onerror })),
        );
        return new Draco(await DracoDecoderModule());
    }

    /** @param {DracoModule} module */
    constructor(module) {
        this.module = module;
        this.decoder = new module.Decoder();
    }

    /** @param {Uint8Array} bytes */
    decode(bytes) {
        const mesh = new this.module.Mesh();
        const signed = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
        if (this.decoder.DecodeArrayToMesh(signed, signed.length, mesh).ok())
            return {
                handle: this.module.getPointer(mesh),
                vertexCount: mesh.num_points(),
                triangleCount: mesh.num_faces(),
            };
        this.module.destroy(mesh);
    }

    /** @param {number} handle */
    free(handle) {
        this.module.destroy(this.#mesh(handle));
        this.#reserve(0);
    }

    /** @param {number} handle */
    indices(handle) {
        const mesh = this.#mesh(handle);
        const count = 3 * mesh.num_faces();
        const at = this.#reserve(4 * count);
        this.decoder.GetTrianglesUInt32Array(mesh, 4 * count, at);
        return new Uint32Array(this.module.HEAPU8.buffer, at, count);
    }

    /**
     * The values in their own type, since Draco would normalise integers that it made floats.
     * @param {number} handle
     * @param {number} id
     * @param {number} width
     */
    attribute(handle, id, width) {
        const mesh = this.#mesh(handle);
        const attribute = this.decoder.GetAttributeByUniqueId(mesh, id);
        if (!this.module.getPointer(attribute) || attribute.num_components() !== width) return;
        const type = attribute.data_type();
        const Values = ARRAY_TYPES[type];
        if (!Values) return;
        const count = width * mesh.num_points();
        const size = count * Values.BYTES_PER_ELEMENT;
        const at = this.#reserve(size);
        if (this.decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, size, at))
            return new Values(this.module.HEAPU8.buffer, at, count);
    }

    /** @param {number} handle */
    #mesh(handle) {
        return this.module.wrapPointer(handle, this.module.Mesh);
    }

    /** @param {number} size */
    #reserve(size) {
        this.module._free(this.#scratch);
        return (this.#scratch = this.module._malloc(size));
    }
}
