// Files that the user drops or chooses, and the in-memory folders from which the C reads them.

/** @typedef {{path: string, file: File}} Chosen a path is relative, with forward slashes */
/** @typedef {import("./penumbra.js").FileSystem} FileSystem */

/** @param {Iterable<File>} files */
export function fromList(files) {
    return Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>}
 */
async function walk(entry) {
    if (entry.isFile) {
        const source = /** @type {FileSystemFileEntry} */ (entry);
        const file = await new Promise((resolve, reject) => source.file(resolve, reject));
        return [{ path: entry.fullPath.slice(1), file }];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const found = [];
    for (;;) {
        /** @type {FileSystemEntry[]} */
        const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
        if (!batch.length) return found.flat(2);
        found.push(await Promise.all(batch.map(walk)));
    }
}

/**
 * Call it during the drop event: the items are gone afterwards.
 * @param {DataTransfer} transfer
 */
export async function fromDrop(transfer) {
    const items = Array.from(transfer.items).filter((item) => item.kind === "file");
    const found = items.map((item) => {
        const entry = item.webkitGetAsEntry();
        return entry ? walk(entry) : fromList([/** @type {File} */ (item.getAsFile())]);
    });
    return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystem} fs
 * @param {string} folder
 * @param {Chosen} chosen
 */
export async function store(fs, folder, { path, file }) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const whole = `${folder}/${path}`;
    fs.mkdirTree(whole.slice(0, whole.lastIndexOf("/")));
    fs.writeFile(whole, bytes, { canOwn: true });
}

/**
 * @param {FileSystem} fs
 * @param {string} path
 */
export function remove(fs, path) {
    if (!fs.isDir(fs.stat(path).mode)) return fs.unlink(path);
    for (const name of fs.readdir(path))
        if (name !== "." && name !== "..") remove(fs, `${path}/${name}`);
    fs.rmdir(path);
}
