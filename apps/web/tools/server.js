// A static file server that listens on loopback alone.
import { readFile } from "node:fs/promises";
import { once } from "node:events";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
};

/**
 * @param {string} folder
 * @param {number} port 0 takes a free one
 */
export async function serve(folder, port) {
    const server = createServer(async (request, response) => {
        try {
            const { pathname } = new URL(request.url ?? "/", "http://localhost");
            // Normalising an absolute path drops every ".." that would lead out of the folder.
            const path = posix
                .normalize(decodeURIComponent(pathname))
                .replace(/\/$/, "/index.html");
            const body = await readFile(join(folder, path));
            const type = TYPES[extname(path)] ?? "text/plain";
            response
                .writeHead(200, { "Content-Type": type, "Cache-Control": "no-cache" })
                .end(body);
        } catch {
            response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
        }
    });
    await once(server.listen(port, "127.0.0.1"), "listening");
    const address = /** @type {import("node:net").AddressInfo} */ (server.address());
    return { server, port: address.port };
}
