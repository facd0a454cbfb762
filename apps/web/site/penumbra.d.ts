// The module that Emscripten makes, as far as the site uses it.
import type { Decoders } from "./decoders.js";

export interface FileSystem {
    mkdirTree(path: string): void;
    writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
    readFile(path: string, options: { encoding: "utf8" }): string;
    readdir(path: string): string[];
    stat(path: string): { mode: number };
    isDir(mode: number): boolean;
    chdir(path: string): void;
    unlink(path: string): void;
    rmdir(path: string): void;
}

export interface Wasm {
    ccall(name: string, result: "string", types: string[], values: unknown[]): string;
    ccall(name: string, result: "number", types: string[], values: unknown[]): number;
    FS: FileSystem;
    WebGPU: { mgrDevice: { get(handle: number): GPUDevice } };

    // The page supplies these two, and the C calls them.
    decoders: Decoders;
    warn(message: string): void;
}

export default function instantiate(): Promise<Wasm>;
