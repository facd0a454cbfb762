#include "outputs.h"

#include "paths.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATH(index) PARAM_PATH, PARAM_FIELD(outputs, paths[index])

static const param rows[] = {
    [PEN_CONTENT_PICTURE] = {"output", PATH(PEN_CONTENT_PICTURE), .letter = 'o', .group = "Output",
                             .placeholder = "OUT",
                             .help =
                                 "The picture: .png, .jpg or .webp; .exr or .npy for scene-linear "
                                 "floats; - for raw RGBA on standard output"},
    [PEN_CONTENT_ALBEDO] = {"albedo", PATH(PEN_CONTENT_ALBEDO),
                            .help = "Also write base colours: .npy, .exr or .png"},
    [PEN_CONTENT_NORMAL] = {"normals", PATH(PEN_CONTENT_NORMAL),
                            .help = "Also write world-space normals: .npy, .exr or .png"},
    [PEN_CONTENT_DEPTH] = {"depth", PATH(PEN_CONTENT_DEPTH),
                           .help =
                               "Also write distances along the view axis: .npy, .exr, or .png in "
                               "16-bit millimetres"},
    [PEN_CONTENT_ID] = {"ids", PATH(PEN_CONTENT_ID),
                        .help = "Also write instance ids: .npy, .exr or 16-bit .png"},
    [PEN_CONTENT_OBJECT] = {"objects", PATH(PEN_CONTENT_OBJECT),
                            .help = "The same, with one id for each placed model"},
    [PEN_CONTENT_ILLUMINANCE] = {"illuminance", PATH(PEN_CONTENT_ILLUMINANCE),
                                 .help =
                                     "Also write the lux on each pixel's surface: .npy or .exr"},
    [OUTPUT_CAMERA] = {"camera-json", PATH(OUTPUT_CAMERA),
                       .help = "Also write the camera's intrinsics and pose, the ids' names, and "
                               "each object's pose, boxes and pixel count"},
};

const param_table output_params = PARAM_TABLE("option", rows);

bool outputs_use_pipe(const outputs *to) {
    return !strcmp(to->paths[PEN_CONTENT_PICTURE], "-");
}

bool outputs_is_file(const outputs *to, size_t index) {
    return *to->paths[index] && (index != PEN_CONTENT_PICTURE || !outputs_use_pipe(to));
}

static bool holds_floats(const char *path) {
    return app_has_extension(path, ".npy") || app_has_extension(path, ".exr");
}

static bool holds_ids(size_t content) {
    return content == PEN_CONTENT_ID || content == PEN_CONTENT_OBJECT;
}

uint32_t outputs_format(const outputs *to, uint32_t content) {
    return content == PEN_CONTENT_DEPTH || content == PEN_CONTENT_ILLUMINANCE ? PEN_FORMAT_R32F
           : holds_ids(content)                                               ? PEN_FORMAT_R32U
           : holds_floats(to->paths[content])                                 ? PEN_FORMAT_RGBA32F
                                                                              : PEN_FORMAT_RGBA8;
}

static bool is_jpeg(const char *path) {
    return app_has_extension(path, ".jpg") || app_has_extension(path, ".jpeg");
}

bool outputs_drop_alpha(const outputs *to) {
    return is_jpeg(to->paths[PEN_CONTENT_PICTURE]);
}

static bool check_extension(size_t index, const char *path, app_error *error) {
    if (index == OUTPUT_CAMERA)
        return app_has_extension(path, ".json") ||
               app_fail(error, "%s: the name of camera-json must end in .json", path);
    if (holds_floats(path))
        return true;
    if (index == PEN_CONTENT_ILLUMINANCE)
        return app_fail(error,
                        "%s: the name for illuminance must end in .npy or .exr; for a picture of "
                        "it, use --view illuminance",
                        path);
    if (index == PEN_CONTENT_DEPTH || holds_ids(index))
        return app_has_extension(path, ".png") ||
               app_fail(error, "%s: the name for %s must end in .npy, .exr or .png", path,
                        rows[index].name);
    return app_has_extension(path, ".png") || app_has_extension(path, ".webp") || is_jpeg(path) ||
           app_fail(error, "%s: the name must end in .png, .jpg, .webp, .exr or .npy", path);
}

static bool is_same_path(const char *a, const char *b) {
    char real_a[PATH_MAX], real_b[PATH_MAX];
    return !strcmp(path_name(a), path_name(b)) &&
           !strcmp(path_real_folder(a, real_a), path_real_folder(b, real_b));
}

bool outputs_check_names(const outputs *to, app_error *error) {
    bool any = outputs_use_pipe(to);
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        if (!outputs_is_file(to, i))
            continue;
        any = true;
        if (strpbrk(to->paths[i], "\b\f\n\r\t"))
            return app_fail(error,
                            "the name for %s holds a control character; in JSON, write \\ as \\\\",
                            rows[i].name);
        if (!check_extension(i, to->paths[i], error))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (outputs_is_file(to, earlier) && is_same_path(to->paths[earlier], to->paths[i]))
                return app_fail(error, "%s is given for both %s and %s", to->paths[i],
                                rows[earlier].name, rows[i].name);
    }
    return any || app_fail(error, "no output is given");
}

static void make_folders_of(const char *path) {
    char folder[OPTION_PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
}

/* Gives 0 or an errno value. */
static int check_writable(const char *path) {
    struct stat status;
    if (!stat(path, &status))
        return S_ISDIR(status.st_mode) ? EISDIR : access(path, W_OK) ? errno : 0;
    if (errno != ENOENT)
        return errno;
    const char *slash = strrchr(path, '/');
    char folder[OPTION_PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
    return access(folder, W_OK | X_OK) ? errno : 0;
}

bool outputs_check_folders(const outputs *to, bool make_folders, app_error *error) {
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        int failure = outputs_is_file(to, i) ? check_writable(to->paths[i]) : 0;
        if (failure == ENOENT && make_folders) {
            make_folders_of(to->paths[i]);
            failure = check_writable(to->paths[i]);
        }
        if (failure)
            return app_fail(error, "cannot write %s: %s", to->paths[i],
                            failure == ENOENT ? "its folder does not exist" : strerror(failure));
    }
    return true;
}

typedef struct number_place {
    const char *start, *end;
    int digits;
} number_place;

/* The length of %d, %4d or %04d, or 0. A name from the web has my%20dog or a%3db in it. */
static size_t percent_pattern_length(const char *text) {
    const size_t digits = strspn(text + 1, "0123456789");
    if (text[0] != '%' || text[digits + 1] != 'd')
        return 0;
    const bool is_padded = digits == 2 && text[1] == '0';
    return is_padded || (digits < 2 && !isalnum((unsigned char)text[digits + 2])) ? digits + 2 : 0;
}

/* The last pattern in a file's own name. */
static number_place find_number_place(const char *name) {
    const char *dot = strrchr(name, '.');
    number_place place = {dot, dot, 4};
    for (const char *c = name; *c; c++) {
        const size_t hashes = strspn(c, "#"), pattern = percent_pattern_length(c);
        if (hashes > 1)
            place = (number_place){c, c + hashes, (int)hashes}, c += hashes - 1;
        else if (pattern)
            place = (number_place){c, c + pattern, (int)strtol(c + 1, NULL, 10)};
        else
            c += c[0] == '%' && c[1] == '%';
    }
    return place;
}

static void undouble_percents(char *name) {
    char *out = name;
    for (; *name; name += name[0] == '%' && name[1] == '%' ? 2 : 1)
        *out++ = *name;
    *out = 0;
}

bool outputs_of_frame(const outputs *to, uint32_t frame, outputs *numbered, app_error *error) {
    *numbered = *to;
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        if (!outputs_is_file(to, i))
            continue;
        const char *path = to->paths[i];
        number_place place = find_number_place(path_name(path));
        if (snprintf(numbered->paths[i], OPTION_PATH_MAX, "%.*s%s%0*u%s", (int)(place.start - path),
                     path, place.start == place.end ? "_" : "", place.digits, frame,
                     place.end) >= OPTION_PATH_MAX)
            return app_fail(error, "%s: the name is too long", path);
        undouble_percents(numbered->paths[i] + path_folder_length(path));
    }
    return true;
}

bool outputs_lose_depth(const outputs *to, const pen_image_desc *image) {
    if (image->content != PEN_CONTENT_DEPTH || holds_floats(to->paths[PEN_CONTENT_DEPTH]))
        return false;
    const float *depths = image->pixels;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (1000.0 * depths[i] >= UINT16_MAX + 0.5)
            return true;
    return false;
}
