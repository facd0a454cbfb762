// Decoders that the library borrows from the page. Each becomes ready asynchronously, and a load
// cannot wait: a request that comes too early fails and makes `busy` true. Wait for finish(), and
// load again.
import { Refusal } from "./core.js";
import { Draco } from "./draco.js";
import { decodeImage } from "./images.js";

/** @typedef {{bytes: Uint8Array, image?: import("./images.js").Image}} KnownImage */
/** @typedef {typeof import("meshoptimizer").MeshoptDecoder} Meshopt */

/** @returns {Promise<Meshopt>} */
async function fetchMeshopt() {
    const url = new URL("decoders/meshoptimizer/meshopt_decoder.js", import.meta.url);
    const { MeshoptDecoder } = await import(url.href);
    await MeshoptDecoder.ready;
    return MeshoptDecoder;
}

/**
 * @param {Uint8Array} a
 * @param {Uint8Array} b of the same length
 */
function areEqual(a, b) {
    let at = 0;
    while (at < a.length && a[at] === b[at]) at++;
    return at === a.length;
}

export class Decoders {
    /** @type {Draco | undefined} */
    draco;
    /** @type {Meshopt | undefined} */
    #meshopt;
    /** @type {typeof import("fzstd") | undefined} */
    #zstd;
    /** By the size of their files.
     * @type {Map<number, KnownImage[]>} */
    #images = new Map();
    /** @type {Map<string | KnownImage, Promise<unknown>>} */
    #pending = new Map();

    /** @param {GPUDevice} device */
    constructor(device) {
        this.device = device;
    }

    get busy() {
        return this.#pending.size > 0;
    }

    async finish() {
        await Promise.all(this.#pending.values()).finally(() => this.#pending.clear());
    }

    forgetImages() {
        this.#images.clear();
    }

    /**
     * Gives nothing for an image that is damaged, or not decoded yet.
     * @param {Uint8Array} bytes
     */
    image(bytes) {
        const alike = this.#images.get(bytes.length) ?? [];
        const known = alike.find((other) => areEqual(other.bytes, bytes));
        if (known) return known.image;
        const copy = bytes.slice();
        /** @type {KnownImage} */
        const added = { bytes: copy };
        this.#images.set(bytes.length, [...alike, added]);
        const decoding = decodeImage(this.device, copy).catch(() => undefined);
        this.#pending.set(
            added,
            decoding.then((image) => (added.image = image)),
        );
    }

    /**
     * Gives false for a stream that is damaged.
     * @param {Parameters<Meshopt["decodeGltfBuffer"]>} request
     */
    meshopt(...request) {
        if (!this.#meshopt) {
            this.#fetch("meshopt", async () => (this.#meshopt = await fetchMeshopt()));
            return false;
        }
        try {
            this.#meshopt.decodeGltfBuffer(...request);
            return true;
        } catch {
            return false;
        }
    }

    /**
     * Gives false for a stream that is damaged, or does not fill `out` exactly.
     * @param {Uint8Array} bytes
     * @param {Uint8Array} out
     */
    zstd(bytes, out) {
        if (!this.#zstd) {
            const url = new URL("decoders/fzstd/esm/index.js", import.meta.url);
            this.#fetch("Zstandard", async () => (this.#zstd = await import(url.href)));
            return false;
        }
        try {
            const expanded = this.#zstd.decompress(bytes);
            out.set(expanded);
            return expanded.length === out.length;
        } catch {
            return false;
        }
    }

    /** @param {Uint8Array} bytes */
    decodeDraco(bytes) {
        if (!this.draco)
            return this.#fetch("Draco", async () => (this.draco = await Draco.fetch()));
        try {
            return this.draco.decode(bytes);
        } catch {
            // Damaged data has stopped the decoder for good: the next model gets a new one.
            this.draco = undefined;
        }
    }

    /**
     * @param {string} name
     * @param {() => Promise<unknown>} fetch
     */
    #fetch(name, fetch) {
        const refuse = () => {
            throw new Refusal(`The model needs the ${name} decoder, which could not be fetched.`);
        };
        if (!this.#pending.has(name)) this.#pending.set(name, fetch().catch(refuse));
    }
}
