// The draco3d package's decoder, as far as the site uses it.
export interface Mesh {
    num_points(): number;
    num_faces(): number;
}

interface Attribute {
    num_components(): number;
    data_type(): number;
}

interface Decoder {
    DecodeArrayToMesh(bytes: Int8Array, size: number, mesh: Mesh): { ok(): boolean };
    GetTrianglesUInt32Array(mesh: Mesh, size: number, at: number): boolean;
    GetAttributeByUniqueId(mesh: Mesh, id: number): Attribute;
    GetAttributeDataArrayForAllPoints(
        mesh: Mesh,
        attribute: Attribute,
        type: number,
        size: number,
        at: number,
    ): boolean;
}

export interface DracoModule {
    Decoder: new () => Decoder;
    Mesh: new () => Mesh;
    HEAPU8: Uint8Array<ArrayBuffer>;
    getPointer(object: Mesh | Attribute): number;
    wrapPointer(pointer: number, type: new () => Mesh): Mesh;
    destroy(object: Mesh): void;
    _malloc(size: number): number;
    _free(at: number): void;
}

declare global {
    function DracoDecoderModule(): Promise<DracoModule>;
}
