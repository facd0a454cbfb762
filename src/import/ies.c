/* After any text comes a line "TILT=...", and then numbers, in which line ends mean nothing. */
#include "import/ies.h"

#include "number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { TYPE_C = 1, TYPE_B = 2, TYPE_A = 3 };
enum { ROWS = 721, FINE_ROWS = 1801, MOST_COLUMNS = 360 };

static const double DEGREES = 180 / M_PI;
static const double SLACK = 1e-3; /* degrees: for angles that were rounded */

typedef struct reader {
    const char *at, *end;
    size_t line;
    bool decimal_commas;
} reader;

typedef struct angles {
    float *values; /* degrees, never falling */
    uint32_t count;
} angles;

/* The measurements as the file has them. */
typedef struct web {
    uint32_t type;
    angles vertical, horizontal;
    float *candelas; /* all the vertical angles for each horizontal one */
    double scale;
} web;

#define bad_file(r, format, ...)                                                                   \
    pen_fail(PEN_ERROR_BAD_FILE, "line %zu: " format, (r)->line, __VA_ARGS__)

/* ---- Text */

static void step(reader *r) {
    const char passed = *r->at++;
    r->line += passed == '\n' || (passed == '\r' && (r->at == r->end || *r->at != '\n'));
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static void skip_line(reader *r) {
    while (r->at < r->end && !is_line_end(*r->at))
        r->at++;
    while (r->at < r->end && is_line_end(*r->at))
        step(r);
}

/* Passes blanks, and then the word if it is there. */
static bool take_word(reader *r, const char *word) {
    while (r->at < r->end && (*r->at == ' ' || *r->at == '\t'))
        r->at++;
    const size_t length = strlen(word);
    if ((size_t)(r->end - r->at) < length || strncasecmp(r->at, word, length) != 0)
        return false;
    r->at += length;
    return true;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_separator(const reader *r, char c) {
    return (unsigned char)c <= ' ' || c == ';' || (c == ',' && !r->decimal_commas);
}

/* Commas separate numbers, unless blanks do so on the same line, there is no point on it, and each
 * of its commas lies between digits. */
static bool has_decimal_commas(reader r) {
    bool found = false;
    for (; r.at < r.end; skip_line(&r)) {
        bool has_comma = false, has_blank = false;
        for (const char *c = r.at; c < r.end && !is_line_end(*c); c++) {
            const bool after_digit = c > r.at && is_digit(c[-1]);
            const bool before_digit = c + 1 < r.end && is_digit(c[1]);
            if ((*c == '.' && before_digit) || (*c == ',' && after_digit != before_digit))
                return false;
            has_comma |= *c == ',' && after_digit;
            has_blank |= has_comma && (*c == ' ' || *c == '\t') && before_digit;
        }
        found |= has_blank;
    }
    return found;
}

static void skip_separators(reader *r) {
    while (r->at < r->end && is_separator(r, *r->at))
        step(r);
}

static pen_result read_number(reader *r, const char *what, float *value) {
    const size_t last_line = r->line;
    skip_separators(r);
    if (r->at == r->end) {
        r->line = last_line;
        return bad_file(r, "the file ends where %s should be", what);
    }
    char word[64];
    size_t length = 0;
    for (; r->at + length < r->end && length + 1 < sizeof word && !is_separator(r, r->at[length]);
         length++) {
        const char c = r->at[length];
        word[length] = (char)(c == ',' ? '.' : c > ' ' && c <= '~' ? c : '?');
    }
    word[length] = 0;
    /* Fixed columns can leave no blank before a minus sign. */
    const char *after = pen_parse_float(word, word + length, value);
    if (!after || (*after && *after != '-') || length + 1 == sizeof word ||
        !(fabsf(*value) < 1e12f))
        return bad_file(r, "%s should be a number below 1e12, not \"%.20s\"", what, word);
    r->at += after - word;
    return PEN_OK;
}

static pen_result read_count(reader *r, const char *what, uint32_t most, uint32_t *count) {
    float value;
    PEN_TRY(read_number(r, what, &value));
    if (value < 1 || value != floorf(value) || value > (float)most)
        return pen_fail(value > PEN_IES_MOST_ANGLES ? PEN_ERROR_LIMIT : PEN_ERROR_BAD_FILE,
                        "line %zu: %s is %g, and should be a whole number from 1 to %u", r->line,
                        what, value, most);
    *count = (uint32_t)value;
    return PEN_OK;
}

static pen_result skip_numbers(reader *r, const char *what, uint32_t count) {
    float unused;
    for (uint32_t i = 0; i < count; i++)
        PEN_TRY(read_number(r, what, &unused));
    return PEN_OK;
}

/* ---- The file's parts */

/* The table gives a lamp's output when the luminaire is tilted from how it was measured. */
static pen_result read_tilt(reader *r, const char **warning) {
    take_word(r, "\xef\xbb\xbf");
    while (!(take_word(r, "TILT") && take_word(r, "="))) {
        if (r->at == r->end)
            return bad_file(r, "%s", "the file ends with no TILT= line, so it is not IES LM-63");
        skip_line(r);
    }
    const bool included = take_word(r, "INCLUDE");
    if (included || !take_word(r, "NONE"))
        *warning = "its TILT factors are not applied: the lamp gives what it gave as measured";
    skip_line(r);
    r->decimal_commas = has_decimal_commas(*r);
    if (!included)
        return PEN_OK;
    uint32_t count;
    PEN_TRY(skip_numbers(r, "the lamp's geometry", 1));
    PEN_TRY(read_count(r, "the number of tilt angles", PEN_IES_MOST_ANGLES, &count));
    return skip_numbers(r, "a tilt angle or factor", 2 * count);
}

static pen_result read_header(reader *r, bool has_lamp_factor, web *w) {
    float multiplier, ballast, lamp_factor;
    PEN_TRY(skip_numbers(r, "the number of lamps, or their lumens,", 2));
    PEN_TRY(read_number(r, "the candela multiplier", &multiplier));
    if (multiplier < 0)
        return bad_file(r, "the candela multiplier is %g, which is negative", multiplier);
    PEN_TRY(
        read_count(r, "the number of vertical angles", PEN_IES_MOST_ANGLES, &w->vertical.count));
    PEN_TRY(read_count(r, "the number of horizontal angles", PEN_IES_MOST_ANGLES,
                       &w->horizontal.count));
    PEN_TRY(read_count(r, "the photometric type", TYPE_A, &w->type));
    PEN_TRY(skip_numbers(r, "the luminaire's unit or size", 4));
    PEN_TRY(read_number(r, "the ballast factor", &ballast));
    PEN_TRY(read_number(r, "the number after the ballast factor", &lamp_factor));
    /* Some programs write 0 for a factor that does not apply. */
    w->scale = (double)multiplier * (ballast > 0 ? ballast : 1) *
               (has_lamp_factor && lamp_factor > 0 ? lamp_factor : 1);
    return skip_numbers(r, "the input watts", 1);
}

static pen_result read_angles(reader *r, const char *what, float low, float high, angles *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        float *angle = list->values + i;
        PEN_TRY(read_number(r, what, angle));
        if (*angle < low - SLACK || *angle > high + SLACK)
            return bad_file(r, "%s is %g, outside %g to %g", what, *angle, low, high);
        if (i && *angle < angle[-1])
            return bad_file(r, "%s is %g after %g, but they should rise", what, *angle, angle[-1]);
    }
    return PEN_OK;
}

/* Leaves w->candelas to be freed. */
static pen_result read_measurements(reader *r, web *w, const char **warning) {
    const size_t count = (size_t)w->vertical.count * w->horizontal.count;
    /* A file that is too short fails before it fills this. */
    const size_t room = PEN_MIN(count, (size_t)(r->end - r->at));
    w->candelas = calloc(room + 1 + w->vertical.count + w->horizontal.count, sizeof(float));
    if (!w->candelas)
        return pen_out_of_memory();
    w->vertical.values = w->candelas + room + 1;
    w->horizontal.values = w->vertical.values + w->vertical.count;
    const bool is_c = w->type == TYPE_C;
    PEN_TRY(read_angles(r, "a vertical angle", is_c ? 0 : -180, 180, &w->vertical));
    if (w->vertical.values[0] == w->vertical.values[w->vertical.count - 1])
        return bad_file(r, "the only vertical angle is %g", w->vertical.values[0]);
    PEN_TRY(read_angles(r, "a horizontal angle", -180, is_c ? 360 : 180, &w->horizontal));
    for (size_t i = 0; i < count; i++) {
        PEN_TRY(read_number(r, "a candela value", &w->candelas[i]));
        w->candelas[i] = PEN_MAX(w->candelas[i], 0); /* a meter's noise can dip below zero */
    }
    float extra;
    skip_separators(r);
    if (r->at < r->end && pen_parse_float(r->at, r->end, &extra))
        *warning = "it has more numbers than its counts of angles call for; the rest are not used";
    return PEN_OK;
}

/* ---- Resampling */

/* Between two of a list's angles. */
typedef struct place {
    uint32_t before, after;
    double share; /* of `after` */
    bool inside;
} place;

static float last_of(const angles *list) {
    return list->values[list->count - 1];
}

static place find_angle(const angles *list, double angle) {
    uint32_t low = 0, high = list->count - 1;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        *(list->values[middle] <= angle ? &low : &high) = middle;
    }
    const double gap = (double)list->values[high] - list->values[low];
    return (place){low, high, gap > 0 ? fmax(fmin((angle - list->values[low]) / gap, 1), 0) : 0,
                   angle >= list->values[0] - SLACK && angle <= last_of(list) + SLACK};
}

/* The span of the horizontal angles tells the symmetry: each end of a half or a quarter of a turn
 * is a mirror. A longer span is a whole turn, with or without its closing plane. */
static place find_plane(const angles *list, double angle) {
    const double first = list->values[0], span = last_of(list) - first;
    if (span == 0)
        return (place){.inside = true};
    const bool mirrored = span <= 180 + SLACK;
    const double period = mirrored ? 2 * span : 360;
    const double past = angle - first - period * floor((angle - first) / period);
    if (past <= span || mirrored)
        return find_angle(list, first + (past <= span ? past : period - past));
    return (place){list->count - 1, 0, (past - span) / (360 - span), true};
}

/* In Types A and B, angles that start at 0 stand for both sides. */
static place find_signed(const angles *list, double angle) {
    return list->count == 1 ? (place){.inside = true}
                            : find_angle(list, list->values[0] == 0 ? fabs(angle) : angle);
}

static double interpolate(const web *w, place vertical, place horizontal) {
    if (!vertical.inside || !horizontal.inside)
        return 0;
    double planes[2];
    for (int i = 0; i < 2; i++) {
        const float *plane =
            w->candelas + (size_t)(i ? horizontal.after : horizontal.before) * w->vertical.count;
        planes[i] =
            plane[vertical.before] * (1 - vertical.share) + plane[vertical.after] * vertical.share;
    }
    return planes[0] * (1 - horizontal.share) + planes[1] * horizontal.share;
}

/* As EXT_lights_ies lays them out: in Types A and B, vertical angles rise towards the light's
 * right, which is Type C's plane 0, and horizontal ones away from its up. */
static double candelas_at(const web *w, double polar, double azimuth) {
    if (w->type == TYPE_C)
        return interpolate(w, find_angle(&w->vertical, polar * DEGREES),
                           find_plane(&w->horizontal, azimuth * DEGREES));
    const double above = sin(polar) * cos(azimuth), aside = -sin(polar) * sin(azimuth);
    const double vertical = w->type == TYPE_B ? atan2(above, cos(polar)) : asin(above);
    const double horizontal = w->type == TYPE_B ? asin(aside) : atan2(aside, cos(polar));
    return interpolate(w, find_signed(&w->vertical, vertical * DEGREES),
                       find_signed(&w->horizontal, horizontal * DEGREES));
}

static bool are_multiples(const angles *list, float of) {
    for (uint32_t i = 0; i < list->count; i++)
        if (fmodf(list->values[i], of) != 0)
            return false;
    return true;
}

/* The coarsest grid that holds the file's own angles, or else the finest. */
static pen_result resample(const web *w, pen_profile *profile) {
    const uint32_t rows = are_multiples(&w->vertical, 0.25f) ? ROWS : FINE_ROWS;
    const uint32_t columns = w->type != TYPE_C                     ? MOST_COLUMNS
                             : w->horizontal.count == 1            ? 1
                             : are_multiples(&w->horizontal, 5)    ? 72
                             : are_multiples(&w->horizontal, 2.5f) ? 144
                                                                   : MOST_COLUMNS;
    PEN_TRY(pen_profile_allocate(profile, rows, columns));
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            profile->candelas[(size_t)row * columns + column] =
                (float)fmin(w->scale * candelas_at(w, pen_profile_row_angle(profile, row),
                                                   2 * M_PI * column / columns),
                            1e30);
    return PEN_OK;
}

/* From 1995 on, the number after the ballast factor is no factor. */
static bool is_before_1995(reader r) {
    take_word(&r, "\xef\xbb\xbf");
    return take_word(&r, "IESNA91") || !take_word(&r, "IES");
}

pen_result pen_ies_read(const uint8_t *bytes, size_t size, pen_profile *profile,
                        const char **warning) {
    const char *text = size ? (const char *)bytes : "";
    reader r = {.at = text, .end = text + size, .line = 1};
    const bool has_lamp_factor = is_before_1995(r);
    *warning = NULL;
    if (size > 1 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2)))
        return bad_file(&r, "%s", "it is UTF-16 text: save it as ASCII or UTF-8");
    web w = {0};
    PEN_TRY(read_tilt(&r, warning));
    PEN_TRY(read_header(&r, has_lamp_factor, &w));
    pen_result result = read_measurements(&r, &w, warning);
    if (!result)
        result = resample(&w, profile);
    free(w.candelas);
    return result;
}
