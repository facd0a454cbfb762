#include "import/signature.h"

#include "base/array.h"

#include <stdbool.h>
#include <string.h>

#define TO_GLTF ": convert it to glTF or OBJ, with Blender or `assimp export`"
#define TO_PNG ", which is not supported: convert it to PNG or JPEG"
#define AT(offset, text) offset, sizeof(text) - 1, text

static const struct {
    size_t offset, size;
    const char *text;
    pen_file_type type;
} signatures[] = {
    {AT(0, "glTF"), {PEN_FILE_GLTF, "a glTF model"}},
    {AT(0, "\x89PNG"), {PEN_FILE_PNG, "a PNG image"}},
    {AT(0, "\xff\xd8\xff"), {PEN_FILE_JPEG, "a JPEG image"}},
    {AT(8, "WEBPVP8"), {PEN_FILE_WEBP, "a WebP image"}},
    {AT(0, "BM"), {PEN_FILE_BMP, "a BMP image"}},
    {AT(0, "#?R"), {PEN_FILE_RADIANCE, "a Radiance image"}},
    {AT(0, "v/1\x01"), {PEN_FILE_EXR, "an EXR image"}},
    {AT(0, "\xabKTX"), {PEN_FILE_FOREIGN, "a KTX texture" TO_PNG}},
    {AT(0, "DDS "), {PEN_FILE_FOREIGN, "a DDS texture" TO_PNG}},
    {AT(0, "GIF8"), {PEN_FILE_FOREIGN, "a GIF image" TO_PNG}},
    {AT(0, "II*\0"), {PEN_FILE_FOREIGN, "a TIFF image" TO_PNG}},
    {AT(0, "MM\0*"), {PEN_FILE_FOREIGN, "a TIFF image" TO_PNG}},
    {AT(0, "8BPS"), {PEN_FILE_FOREIGN, "a Photoshop image" TO_PNG}},
    {AT(4, "ftypavif"), {PEN_FILE_FOREIGN, "an AVIF image" TO_PNG}},
    {AT(0, "Kaydara FBX"), {PEN_FILE_FOREIGN, "an FBX model" TO_GLTF}},
    {AT(0, "; FBX"), {PEN_FILE_FOREIGN, "an FBX model" TO_GLTF}},
    {AT(0, "solid"), {PEN_FILE_FOREIGN, "an STL model" TO_GLTF}},
    {AT(0, "ply"), {PEN_FILE_FOREIGN, "a PLY model" TO_GLTF}},
    {AT(0, "#usda"), {PEN_FILE_FOREIGN, "a USD model" TO_GLTF}},
    {AT(0, "PXR-USDC"), {PEN_FILE_FOREIGN, "a USD model" TO_GLTF}},
    {AT(0, "BLENDER"), {PEN_FILE_FOREIGN, "a Blender project: export it as glTF"}},
    {AT(0, "ISO-10303"), {PEN_FILE_FOREIGN, "a STEP model: export it as glTF or OBJ"}},
    {AT(0, "<?xml"), {PEN_FILE_FOREIGN, "an XML document, such as COLLADA" TO_GLTF}},
    {AT(0, "PK\3\4"),
     {PEN_FILE_FOREIGN, "a ZIP archive: unpack it, or convert it if it is USDZ or 3MF"}},
    {AT(0, "\x1f\x8b"), {PEN_FILE_FOREIGN, "compressed with gzip: unpack it"}},
    {AT(0, "version https://git-lfs"),
     {PEN_FILE_HOLLOW, "a Git LFS pointer, not the file itself: run `git lfs pull`"}},
};

/* TGA has no signature: its header has a known image type and depth. */
static bool is_tga(const uint8_t *bytes, size_t size) {
    if (size < 18 || bytes[1] > 1)
        return false;
    int type = bytes[2] & ~8 /* run-length coding */, bits = bytes[16];
    return type >= 1 && type <= 3 && (bits == 15 || (bits && bits % 8 == 0 && bits <= 32));
}

static bool is_binary_stl(const uint8_t *bytes, size_t size) {
    uint32_t triangles = 0;
    if (size > 84)
        memcpy(&triangles, bytes + 80, sizeof triangles);
    return triangles && size == 84 + 50 * (uint64_t)triangles;
}

/* The first character of UTF-8 or UTF-16 text that is no blank or byte order mark. */
static uint8_t first_character(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (!strchr(" \t\r\n\xef\xbb\xbf\xfe\xff", bytes[i]))
            return bytes[i];
    return 0;
}

/* Nor has OBJ: a vertex soon starts one of its lines. */
static bool is_obj(const uint8_t *bytes, size_t size) {
    size_t head = PEN_MIN(size, 1 << 16);
    return !memchr(bytes, 0, head) && memmem(bytes, head, "\nv ", 3);
}

pen_file_type pen_identify(const uint8_t *bytes, size_t size) {
    if (!size)
        return (pen_file_type){PEN_FILE_HOLLOW, "empty"};
    for (size_t i = 0; i < PEN_COUNT_OF(signatures); i++)
        if (size >= signatures[i].offset + signatures[i].size &&
            !memcmp(bytes + signatures[i].offset, signatures[i].text, signatures[i].size))
            return signatures[i].type;
    if (is_tga(bytes, size))
        return (pen_file_type){PEN_FILE_TGA, "a TGA image"};
    if (is_binary_stl(bytes, size))
        return (pen_file_type){PEN_FILE_FOREIGN, "an STL model" TO_GLTF};
    switch (first_character(bytes, size)) {
    case '{':
        return (pen_file_type){PEN_FILE_GLTF, "a JSON document"};
    case '<':
        return (pen_file_type){PEN_FILE_HOLLOW,
                               "a web page, not the file itself: download it again"};
    default:
        if (is_obj(bytes, size))
            return (pen_file_type){PEN_FILE_OBJ, "an OBJ model"};
        return (pen_file_type){PEN_FILE_UNKNOWN, "in no format that Penumbra knows"};
    }
}
