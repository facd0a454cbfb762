#include "import/formats.h"

#include <string.h>
#include <strings.h>

static bool is_empty(const uint8_t *bytes, size_t size) {
    (void)bytes;
    return !size;
}

/* Where UTF-8 or UTF-16 text starts, after any blanks and byte order mark. */
static size_t text_start(const uint8_t *bytes, size_t size) {
    size_t start = 0;
    while (start < size && strchr(" \t\r\n\xef\xbb\xbf\xfe\xff", bytes[start]))
        start++;
    return start;
}

static bool text_starts_with(const uint8_t *bytes, size_t size, const char *prefix) {
    size_t start = text_start(bytes, size);
    return size - start >= strlen(prefix) &&
           !strncasecmp((const char *)bytes + start, prefix, strlen(prefix));
}

static bool is_json(const uint8_t *bytes, size_t size) {
    return text_starts_with(bytes, size, "{");
}

/* A binary STL's header may begin so too. */
static bool is_markup(const uint8_t *bytes, size_t size) {
    return text_starts_with(bytes, size, "<") && !memchr(bytes, 0, PEN_MIN(size, 1024));
}

static bool is_ascii_stl(const uint8_t *bytes, size_t size) {
    return text_starts_with(bytes, size, "solid");
}

/* A vertex soon starts one of its lines. */
static bool is_obj(const uint8_t *bytes, size_t size) {
    size_t head = PEN_MIN(size, 1 << 16);
    return !memchr(bytes, 0, head) && memmem(bytes, head, "\nv ", 3);
}

/* Its header has a known image type and depth, a palette if it needs one, and a size. */
static bool is_tga(const uint8_t *bytes, size_t size) {
    if (size < 18 || bytes[1] > 1 || !(bytes[12] | bytes[13]) || !(bytes[14] | bytes[15]))
        return false;
    int type = bytes[2] & ~8 /* run-length coding */, bits = bytes[16];
    return type >= 1 && type <= 3 && (type != 1 || bytes[1]) &&
           (bits == 15 || (bits && bits % 8 == 0 && bits <= 32));
}

#define AT(offset, text)                                                                           \
    { offset, sizeof(text) - 1, text }
#define CODEC(name, format, most)                                                                  \
    .measure = pen_measure_##name, .decode = pen_decode_##name,                                    \
    .pixel_format = PEN_FORMAT_##format, .densest = (most)
#define TO_GLTF ": convert it to glTF, with Blender or `assimp export`"
#define TO_PNG ", which is not supported: convert it to PNG or JPEG"

static const pen_file_format formats[] = {
    {"a glTF model", .extensions = {".glb", ".gltf"}, .signatures = {AT(0, "glTF")},
     .is_likely = is_json, .import = pen_import_gltf, .names_are_uris = true},
    {"an OBJ model", .extensions = {".obj"}, .is_likely = is_obj, .import = pen_import_obj},
    {"an STL model", .extensions = {".stl"}, .is_certain = pen_is_binary_stl,
     .is_likely = is_ascii_stl, .import = pen_import_stl},
    {"a PLY model", .extensions = {".ply"}, .signatures = {AT(0, "ply")}, .import = pen_import_ply},

    {"a PNG image", .extensions = {".png"}, .signatures = {AT(0, "\x89PNG")},
     CODEC(png, RGBA8, 8 * 1032)},
    {"a JPEG image", .extensions = {".jpg", ".jpeg"}, .signatures = {AT(0, "\xff\xd8\xff")},
     CODEC(jpeg, RGBA8, 1 << 14)},
    {"a WebP image", .extensions = {".webp"}, .signatures = {AT(8, "WEBPVP8")},
     CODEC(webp, RGBA8, PEN_MOST_IMAGE_PIXELS)},
    {"a KTX2 texture", .extensions = {".ktx2"}, .signatures = {AT(0, "\xabKTX 20\xbb")},
     CODEC(ktx2, RGBA8, PEN_MOST_IMAGE_PIXELS)},
    {"a BMP image", .extensions = {".bmp"}, .signatures = {AT(0, "BM")}, CODEC(bitmap, RGBA8, 8)},
    {"a TGA image", .extensions = {".tga"}, .is_likely = is_tga, CODEC(bitmap, RGBA8, 64)},
    {"a Radiance image", .extensions = {".hdr"}, .signatures = {AT(0, "#?")},
     CODEC(radiance, RGBA32F, 16)},
    {"an EXR image", .extensions = {".exr"}, .signatures = {AT(0, "v/1\x01")},
     CODEC(exr, RGBA32F, 1 << 14)},

    {"a KTX 1 texture" TO_PNG, .signatures = {AT(0, "\xabKTX 11")}},
    {"a .basis texture" TO_PNG, .signatures = {AT(0, "sB\x13\0")}},
    {"a DDS texture" TO_PNG, .signatures = {AT(0, "DDS ")}},
    {"a GIF image" TO_PNG, .signatures = {AT(0, "GIF8")}},
    {"a TIFF image" TO_PNG, .signatures = {AT(0, "II*\0"), AT(0, "MM\0*")}},
    {"a Photoshop image" TO_PNG, .signatures = {AT(0, "8BPS")}},
    {"an AVIF image" TO_PNG, .signatures = {AT(4, "ftypavif")}},

    {"an FBX model" TO_GLTF, .extensions = {".fbx"},
     .signatures = {AT(0, "Kaydara FBX"), AT(0, "; FBX")}},
    {"a USD model: convert it to glTF, with Blender", .extensions = {".usd", ".usda", ".usdc"},
     .signatures = {AT(0, "#usda"), AT(0, "PXR-USDC")}},
    {"an Alembic cache: convert it to glTF, with Blender", .signatures = {AT(0, "Ogawa")}},
    {"a 3DS model" TO_GLTF, .extensions = {".3ds"}},
    {"an OFF model" TO_GLTF, .extensions = {".off"}},
    {"a VRML model" TO_GLTF, .signatures = {AT(0, "#VRML")}},
    {"an XML document, such as COLLADA" TO_GLTF, .signatures = {AT(0, "<?xml"), AT(0, "<COLLADA")}},
    {"a Blender project: export it as glTF", .extensions = {".blend"},
     .signatures = {AT(0, "BLENDER")}},
    {"a modelling program's own file: export it as glTF or OBJ",
     .extensions = {".max", ".skp", ".c4d"}},
    {"a CAD model: export it as glTF or STL, with FreeCAD or the program that made it",
     .extensions = {".igs", ".iges", ".dxf"}, .signatures = {AT(0, "ISO-10303")}},
    {"a point cloud: convert it to PLY, with CloudCompare", .extensions = {".xyz", ".pts", ".pcd"},
     .signatures = {AT(0, "LASF"), AT(0, "ASTM-E57")}},
    {"a ZIP archive: unpack it or, if it is USDZ or 3MF, convert it to glTF",
     .signatures = {AT(0, "PK\3\4")}},
    {"compressed with gzip: unpack it", .signatures = {AT(0, "\x1f\x8b")}},
    {"a material library: open the OBJ file that names it", .extensions = {".mtl"}},
    {"a buffer: open the .gltf file that names it", .extensions = {".bin"}},

    {"empty", .is_certain = is_empty, .is_hollow = true},
    {"a Git LFS pointer, not the file itself: run `git lfs pull`",
     .signatures = {AT(0, "version https://git-lfs")}, .is_hollow = true},
    {"a web page, not the file itself: download it again", .is_likely = is_markup,
     .is_hollow = true},
};

static bool has_signature(const pen_file_format *format, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < PEN_COUNT_OF(format->signatures) && format->signatures[i].size; i++)
        if (size >= format->signatures[i].offset + format->signatures[i].size &&
            !memcmp(bytes + format->signatures[i].offset, format->signatures[i].bytes,
                    format->signatures[i].size))
            return true;
    return false;
}

static bool has_extension(const pen_file_format *format, const char *name) {
    const char *dot = name ? strrchr(name, '.') : NULL;
    for (size_t i = 0; dot && i < PEN_COUNT_OF(format->extensions) && format->extensions[i]; i++)
        if (!strcasecmp(dot, format->extensions[i]))
            return true;
    return false;
}

typedef enum evidence { CERTAINTY, SIGNATURE, GUESS, EXTENSION, GUESS_AT_IMAGE } evidence;

static bool shows(evidence kind, const pen_file_format *format, const uint8_t *bytes, size_t size,
                  const char *name) {
    if (kind == CERTAINTY) /* by chance, an image may have the length that an STL would */
        return format->is_certain && (name || !format->import) && format->is_certain(bytes, size);
    if (kind == SIGNATURE)
        return has_signature(format, bytes, size);
    if (kind == EXTENSION) /* an importer says best what is wrong with its file */
        return !format->decode && has_extension(format, name);
    return (kind == GUESS) == !format->decode && format->is_likely &&
           format->is_likely(bytes, size);
}

const pen_file_format *pen_identify(const uint8_t *bytes, size_t size, const char *name) {
    for (evidence kind = CERTAINTY; kind <= GUESS_AT_IMAGE; kind++)
        for (size_t i = 0; i < PEN_COUNT_OF(formats); i++)
            if (shows(kind, &formats[i], bytes, size, name))
                return &formats[i];
    return NULL;
}

static uint32_t use_of(const pen_file_format *format) {
    return format->import                             ? PEN_FILES_MODEL
           : !format->decode                          ? 0
           : format->pixel_format == PEN_FORMAT_RGBA8 ? PEN_FILES_TEXTURE
                                                      : PEN_FILES_ENVIRONMENT;
}

const char *pen_file_extension(uint32_t uses, uint32_t index) {
    for (const pen_file_format *format = formats; format < formats + PEN_COUNT_OF(formats);
         format++)
        for (size_t i = 0; i < PEN_COUNT_OF(format->extensions) && format->extensions[i]; i++)
            if (use_of(format) & uses && !index--)
                return format->extensions[i];
    return NULL;
}
