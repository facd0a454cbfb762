/* Runs the real `penumbra` from a shell, in the scratch folder. */
#ifndef DRIVER_H
#define DRIVER_H

#include "model_files.h"
#include "vector.h"

#include <json.h>

/* What the latest command printed. */
extern struct last_run {
    char *out, *err;
    size_t out_size;
} last_run;

/* cmocka's group setup. It moves into the scratch folder, puts `penumbra` on PATH and writes:
 *   floor.gltf  a white square from -1 to 1 on XZ, with no specular lobe
 *   stage.gltf  a red cube "cube" of side 1 at the origin, on "slab" from y = -0.7 to -0.5, with a
 *               camera "front", a light "bulb", a variant "blue", and an animation "slide" that
 *               takes the cube to x = 4 in 1 s and dims the bulb */
int enter_scratch(void **state);

/* Writes sign.obj into the folder, with its sign.mtl and a sign.png of one pixel. */
void put_textured(const char *folder, uint32_t color);

/* Gives the exit status. */
int shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define assert_runs(...) require(shell(__VA_ARGS__) == 0, "it failed: %s", last_run.err)

#define assert_holds(text, part) require(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

#define assert_exits(status, message, ...)                                                         \
    do {                                                                                           \
        int status_ = shell(__VA_ARGS__);                                                          \
        require(status_ == (status), "status %d, not %d: %s", status_, status, last_run.err);      \
        assert_holds(last_run.err, message);                                                       \
    } while (0)

/* Fails unless the two files exist and hold the same bytes. */
#define assert_same_files(a, b) assert_runs("cmp %s %s >&2", a, b)

/* The elements of an .npy file with this header text and 4 bytes each. Free them. */
void *read_npy(const char *path, const char *type, const char *shape, size_t count);

/* A document that lasts until the next call. */
pen_json parse_json(const char *text);
pen_json read_json(const char *path);
double json_number(pen_json object, const char *key);
pen_json json_at(pen_json array, size_t index);

/* The pixels that are at least half opaque in an RGBA8 picture. */
typedef struct outline {
    int left, right, top, bottom, area;
    double brightness; /* their mean largest channel, from 0 to 255 */
} outline;

outline find_outline(const void *rgba, int width, int height);

#endif
