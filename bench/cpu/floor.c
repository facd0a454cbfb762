/* How fast these cores can draw the field, when nothing else has to be drawn: Embree's packets for
 * rays, and shading written by hand for its one material. bench/field.js defines the scene.
 *
 *   floor LIGHTS SHADOWS(0|1) PICTURE.rgb     prints the median ms, and saves frame 60 */
#include <embree4/rtcore.h>
#include <immintrin.h>
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __AVX512F__
enum { LANES = 16 };
#define WIDE(name) name##16
#define inverse_root(x) _mm512_rsqrt14_ps(x)
#define reciprocal(x) _mm512_rcp14_ps(x)
#define root(x) _mm512_sqrt_ps(x)
#define greater(a, b) _mm512_max_ps(a, b)
#define any(m) _mm512_test_epi32_mask((__m512i)(m), (__m512i)(m))
#else
enum { LANES = 8 };
#define WIDE(name) name##8
#define reciprocal(x) (1 / (x))
#define root(x) _mm256_sqrt_ps(x)
#define greater(a, b) _mm256_max_ps(a, b)
#define any(m) _mm256_movemask_ps((__m256)(m))
static inline __m256 inverse_root(__m256 x) {
    const __m256 rough = _mm256_rsqrt_ps(x);
    return rough * (1.5f - 0.5f * x * rough * rough);
}
#endif

typedef float F __attribute__((vector_size(4 * LANES), may_alias));
typedef int I __attribute__((vector_size(4 * LANES), may_alias));
#define LANES_OF(member) (*(F *)(member))
#define DOT(a, b) ((a)[0] * (b)[0] + (a)[1] * (b)[1] + (a)[2] * (b)[2])

enum { WIDTH = 960, HEIGHT = 540, SEGMENTS = 32, RINGS = 16, FRAMES = 7, LAST_FRAME = 60 };
static const F ZERO;

typedef struct light {
    float position[3], color[3];
} light;

static RTCScene scene;
static float (*vertices)[3];
static unsigned (*triangles)[3];
static unsigned char picture[HEIGHT][WIDTH][3], srgb[4097];

/* Lights are sorted into the cells of a level grid. */
static struct {
    int count, side, *firsts, *cells;
    float range, *phases;
    light *homes, *moved, *sorted;
    bool shadows;
} lights;

static void attach(RTCScene to, RTCGeometry geometry) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(to, geometry);
}

static void *new_buffer(RTCGeometry mesh, bool of_indices, size_t count) {
    return rtcSetNewGeometryBuffer(mesh,
                                   of_indices ? RTC_BUFFER_TYPE_INDEX : RTC_BUFFER_TYPE_VERTEX, 0,
                                   of_indices ? RTC_FORMAT_UINT3 : RTC_FORMAT_FLOAT3, 12, count);
}

static RTCScene make_sphere(RTCDevice device) {
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    vertices = new_buffer(mesh, false, (SEGMENTS + 1) * (RINGS + 1));
    unsigned(*next)[3] = triangles = new_buffer(mesh, true, 2 * SEGMENTS * (RINGS - 1));
    for (unsigned i = 0; i < (SEGMENTS + 1) * (RINGS + 1); i++) {
        const unsigned x = i % (SEGMENTS + 1), y = i / (SEGMENTS + 1), below = i + SEGMENTS + 1;
        const float turn = 2 * M_PI * x / SEGMENTS, tilt = M_PI * y / RINGS;
        memcpy(vertices[i],
               (float[]){-cosf(turn) * sinf(tilt), cosf(tilt), sinf(turn) * sinf(tilt)}, 12);
        if (x < SEGMENTS && y > 0 && y < RINGS)
            memcpy(next++, (unsigned[]){i + 1, i, below + 1}, 12);
        if (x < SEGMENTS && y < RINGS - 1)
            memcpy(next++, (unsigned[]){i, below, below + 1}, 12);
    }
    RTCScene sphere = rtcNewScene(device);
    attach(sphere, mesh);
    rtcCommitScene(sphere);
    return sphere;
}

static void make_scene(void) {
    RTCDevice device = rtcNewDevice(NULL);
    RTCScene sphere = make_sphere(device);
    scene = rtcNewScene(device);
    for (int i = 0; i < 400; i++) {
        RTCGeometry instance = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
        const float placed[] = {
            1, 0, 0, 0, 1, 0, 0, 0, 1, i % 20 * 5 - 47.5f, 1, i / 20 * 5 - 47.5f};
        rtcSetGeometryInstancedScene(instance, sphere);
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, placed);
        attach(scene, instance);
    }
    RTCGeometry ground = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(new_buffer(ground, false, 4), (float[]){-50, 0, -50, 50, 0, -50, 50, 0, 50, -50, 0, 50},
           48);
    memcpy(new_buffer(ground, true, 2), (unsigned[]){0, 2, 1, 0, 3, 2}, 24);
    attach(scene, ground);
    rtcCommitScene(scene);
}

static double spread(int index, double step) {
    return fmod(0.5 + index * step, 1);
}

static void make_lights(int count) {
    const float range = lights.range = 100 * sqrt(32 / (M_PI * count));
    lights.count = count;
    lights.side = 200 / range + 3;
    lights.firsts = calloc(lights.side * lights.side + 2, sizeof(int));
    lights.cells = calloc(count, sizeof(int));
    lights.phases = calloc(count, sizeof(float));
    lights.homes = calloc(3 * count, sizeof(light));
    lights.moved = lights.homes + count;
    lights.sorted = lights.moved + count;
    for (int i = 0; i < count; i++) {
        lights.homes[i] = (light){{100 * (spread(i, 0.7548776662466927) - 0.5),
                                   range * (0.25 + 0.5 * spread(i, 0.4142135623730951)),
                                   100 * (spread(i, 0.5698402909980532) - 0.5)}};
        for (int c = 0; c < 3; c++) {
            const double hue = fmod(6 * spread(i, 0.6180339887498949) + 4 * c, 6);
            lights.homes[i].color[c] = 0.1 * range * range * fmin(fmax(fabs(hue - 3) - 1, 0), 1);
        }
        lights.phases[i] = spread(i, 0.7320508075688772);
    }
}

static int cell_of(float place) {
    return (int)fminf(fmaxf((place + 50) * 2 / lights.range + 1, 0), lights.side - 1);
}

static void move_lights(int frame) {
    const int cells = lights.side * lights.side;
    memset(lights.firsts, 0, (cells + 2) * sizeof(int));
    for (int i = 0; i < lights.count; i++) {
        const float angle = 2 * M_PI * (lights.phases[i] + frame / 240.f);
        lights.moved[i] = lights.homes[i];
        float *at = lights.moved[i].position;
        at[0] += 0.25f * lights.range * cosf(angle);
        at[2] += 0.25f * lights.range * sinf(angle);
        lights.cells[i] = cell_of(at[2]) * lights.side + cell_of(at[0]);
        lights.firsts[lights.cells[i] + 2]++;
    }
    for (int cell = 0; cell < cells; cell++)
        lights.firsts[cell + 2] += lights.firsts[cell + 1];
    for (int i = 0; i < lights.count; i++)
        lights.sorted[lights.firsts[lights.cells[i] + 1]++] = lights.moved[i];
}

static inline void aim(struct WIDE(RTCRay) * ray, const F from[3], const F along[3], float length) {
    LANES_OF(ray->org_x) = from[0], LANES_OF(ray->dir_x) = along[0];
    LANES_OF(ray->org_y) = from[1], LANES_OF(ray->dir_y) = along[1];
    LANES_OF(ray->org_z) = from[2], LANES_OF(ray->dir_z) = along[2];
    LANES_OF(ray->tnear) = LANES_OF(ray->time) = LANES_OF(ray->flags) = ZERO;
    LANES_OF(ray->tfar) = ZERO + length;
    LANES_OF(ray->mask) = (F)((I){0} - 1);
}

static inline I is_unshadowed(I lit, const F p[3], const F n[3], const F to_light[3]) {
    struct WIDE(RTCRay) ray;
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    aim(&ray, (F[]){p[0] + 1e-3f * n[0], p[1] + 1e-3f * n[1], p[2] + 1e-3f * n[2]}, to_light,
        0.999f);
    WIDE(rtcOccluded)((int *)&lit, scene, &ray, &arguments);
    return lit & (LANES_OF(ray.tfar) > 0);
}

static inline void shade(I hit, const F p[3], const F n[3], const F sight[3], F sum[3]) {
    const float a2 = 0.0256f, range = lights.range;
    float low[3] = {1e9, 1e9, 1e9}, high[3] = {-1e9, -1e9, -1e9};
    for (int lane = 0; lane < LANES; lane++)
        for (int c = 0; c < 3 && hit[lane]; c += 2)
            low[c] = fminf(low[c], p[c][lane]), high[c] = fmaxf(high[c], p[c][lane]);
    const F nv = greater(-DOT(n, sight), ZERO + 1e-4f), view_root = root(nv * nv * (1 - a2) + a2);
    for (int z = cell_of(low[2] - range); z <= cell_of(high[2] + range); z++) {
        const int *row = lights.firsts + z * lights.side;
        const light *end = lights.sorted + row[cell_of(high[0] + range) + 1];
        for (const light *one = lights.sorted + row[cell_of(low[0] - range)]; one < end; one++) {
            const F l[3] = {one->position[0] - p[0], one->position[1] - p[1],
                            one->position[2] - p[2]};
            const F d2 = DOT(l, l), height = DOT(l, n);
            I lit = hit & (d2 < range * range) & (height > 0);
            if (!any(lit))
                continue;
            if (lights.shadows)
                lit = is_unshadowed(lit, p, n, l);
            const F per_d = inverse_root(d2), q = d2 * (1 / (range * range)), window = 1 - q * q;
            const F nl = height * per_d, lv = -DOT(l, sight) * per_d;
            const F per_h = inverse_root(2 + 2 * lv), nh = (nl + nv) * per_h;
            const F m = 1 - (1 + lv) * per_h, fresnel = 0.04f + 0.96f * m * m * m * m * m;
            const F lobe = nh * nh * (a2 - 1) + 1, light2 = nl * nl * (1 - a2) + a2;
            const F masking = nl * view_root + nv * light2 * inverse_root(light2);
            const F brdf =
                (1 - fresnel) * 0.7f + fresnel * (0.5f * a2) * reciprocal(lobe * lobe * masking);
            const F share = brdf * nl * window * window * per_d * per_d * (float)M_1_PI;
            for (int c = 0; c < 3; c++)
                sum[c] += (F)((I)share & lit) * one->color[c];
        }
    }
}

static void draw_packet(int left, int top) {
    const float pixel = tanf(M_PI / 8) / HEIGHT, down = -0.4472136f, ahead = -0.8944272f;
    F x, y, sum[3] = {ZERO, ZERO, ZERO};
    for (int lane = 0; lane < LANES; lane++) {
        x[lane] = (2 * (left + lane % 4) + 1 - WIDTH) * pixel;
        y[lane] = (HEIGHT - 2 * (top + lane / 4) - 1) * pixel;
    }
    const F scale = 1 / root(x * x + y * y + 1), eye[3] = {ZERO, ZERO + 30, ZERO + 60};
    const F sight[3] = {x * scale, (down - y * ahead) * scale, (ahead + y * down) * scale};
    struct WIDE(RTCRayHit) found;
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    const I all = (I){0} - 1;
    aim(&found.ray, eye, sight, 200);
    LANES_OF(found.hit.geomID) = LANES_OF(found.hit.instID[0]) = (F)all;
    WIDE(rtcIntersect)((const int *)&all, scene, &found, &arguments);
    const I hit = (I)LANES_OF(found.hit.geomID) != -1;
    if (any(hit)) {
        F p[3], n[3] = {ZERO, ZERO + 1, ZERO};
        for (int lane = 0; lane < LANES; lane++) {
            if (!hit[lane] || found.hit.instID[0][lane] == RTC_INVALID_GEOMETRY_ID)
                continue;
            const unsigned *corners = triangles[found.hit.primID[lane]];
            const float u = found.hit.u[lane], v = found.hit.v[lane];
            for (int c = 0; c < 3; c++)
                n[c][lane] = (1 - u - v) * vertices[corners[0]][c] + u * vertices[corners[1]][c] +
                             v * vertices[corners[2]][c];
        }
        const F per_length = inverse_root(DOT(n, n));
        for (int c = 0; c < 3; c++) {
            n[c] *= per_length;
            p[c] = eye[c] + sight[c] * LANES_OF(found.ray.tfar);
        }
        shade(hit, p, n, sight, sum);
    }
    for (int c = 0; c < 3; c++) {
        const I steps = __builtin_convertvector(-greater(-sum[c], ZERO - 1) * 4096 + 0.5f, I);
        for (int lane = 0; lane < LANES; lane++)
            picture[top + lane / 4][left + lane % 4][c] = srgb[steps[lane]];
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int count, char **arguments) {
    FILE *file = count == 4 && atoi(arguments[1]) > 0 ? fopen(arguments[3], "wb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: floor LIGHTS SHADOWS(0|1) PICTURE.rgb\n");
        return EXIT_FAILURE;
    }
    make_scene();
    make_lights(atoi(arguments[1]));
    lights.shadows = atoi(arguments[2]);
    for (int i = 0; i <= 4096; i++) {
        const double c = i / 4096.0;
        srgb[i] = 255 * (c < 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055) + 0.5;
    }
    double ms[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        const double started = omp_get_wtime();
        move_lights(LAST_FRAME - FRAMES + 1 + i);
#pragma omp parallel for schedule(dynamic)
        for (int top = 0; top < HEIGHT; top += LANES / 4)
            for (int left = 0; left < WIDTH; left += 4)
                draw_packet(left, top);
        ms[i] = 1e3 * (omp_get_wtime() - started);
    }
    qsort(ms, FRAMES, sizeof *ms, by_value);
    printf("%.2f\n", ms[FRAMES / 2]);
    return fwrite(picture, sizeof picture, 1, file) != 1 || fclose(file);
}
