// node bench/ktx2_reference.js FILE...
// Prints the CRC-32 of the RGBA pixels that Binomial's own transcoder, from the three package,
// gives for each KTX2 file. tests/import/test_ktx2.c holds Penumbra's decoders to these.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { compileFunction } from "node:vm";
import { crc32 } from "node:zlib";

const RGBA32 = 13;

const require = createRequire(import.meta.url);
const script = require.resolve("three/examples/jsm/libs/basis/basis_transcoder.js");
// It is CommonJS, in a package of ES modules.
const source = `${readFileSync(script, "utf8")}\nreturn BASIS;`;
const start = compileFunction(source, ["require", "__dirname"])(require, "");
const basis = await start({ wasmBinary: readFileSync(script.replace(/js$/, "wasm")) });
basis.initializeBasis();

for (const path of process.argv.slice(2)) {
    const file = new basis.KTX2File(new Uint8Array(readFileSync(path)));
    const pixels = new Uint8Array(4 * file.getWidth() * file.getHeight());
    if (!file.startTranscoding() || !file.transcodeImage(pixels, 0, 0, 0, RGBA32, 0, -1, -1))
        throw new Error(`${path} cannot be transcoded`);
    console.log(`{"${basename(path)}", 0x${crc32(pixels).toString(16).padStart(8, "0")}},`);
}
