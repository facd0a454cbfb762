#include "number.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_EXACT_POWER = 22, /* of ten, in a double */
    DECISIVE_DIGITS = 768,    /* no halfway point between two doubles has more */
    RESPELLED_SIZE = DECISIVE_DIGITS + 32
};

typedef struct decimal {
    const char *digits, *digits_end; /* with the point, if there is one */
    const char *end;
    uint64_t leading; /* the first 18 or 19 significant digits */
    int64_t power;    /* of ten, that `leading` is multiplied by */
    int64_t last_digit_power;
    bool negative;
} decimal;

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static const char *scan_sign(const char *at, const char *end, bool *negative) {
    *negative = at < end && *at == '-';
    return at + (*negative || (at < end && *at == '+'));
}

static const char *scan_exponent(const char *text, const char *end, int64_t *exponent) {
    *exponent = 0;
    if (text == end || (*text != 'e' && *text != 'E'))
        return text;
    bool negative;
    const char *at = scan_sign(text + 1, end, &negative);
    if (!is_digit(at, end))
        return text;
    for (; is_digit(at, end); at++)
        if (*exponent < INT64_MAX / 100)
            *exponent = *exponent * 10 + (*at - '0');
    if (negative)
        *exponent = -*exponent;
    return at;
}

static inline const char *scan_digits(const char *at, const char *end, decimal *number) {
    for (; is_digit(at, end); at++) {
        if (number->leading < UINT64_C(1000000000000000000))
            number->leading = number->leading * 10 + (uint64_t)(*at - '0');
        else
            number->power++;
    }
    return at;
}

static inline bool scan(const char *text, const char *end, decimal *number) {
    *number = (decimal){0};
    number->digits = scan_sign(text, end, &number->negative);
    const char *point = scan_digits(number->digits, end, number);
    const char *fraction = point + (point < end && *point == '.');
    number->digits_end = scan_digits(fraction, end, number);
    if (point == number->digits && fraction == number->digits_end)
        return false;
    number->end = scan_exponent(number->digits_end, end, &number->last_digit_power);
    number->last_digit_power -= number->digits_end - fraction;
    number->power += number->last_digit_power;
    return true;
}

/* Spells the number without a point, which is all that locales disagree on. */
static const char *respell(const decimal *number, char text[RESPELLED_SIZE]) {
    int64_t power = number->last_digit_power;
    size_t length = 0;
    text[length++] = number->negative ? '-' : '+';
    text[length++] = '0';
    for (const char *at = number->digits; at < number->digits_end; at++) {
        if (*at == '.' || (*at == '0' && length == 2))
            continue;
        if (length < DECISIVE_DIGITS + 4) {
            text[length++] = *at;
            continue;
        }
        power++;
        if (*at != '0')
            text[length - 1] = '1'; /* all that matters of the rest is that it is not zero */
    }
    snprintf(text + length, RESPELLED_SIZE - length, "e%lld", (long long)power);
    return text;
}

/* Within two units of the last place, and correctly rounded if `leading` fits in 53 bits. */
static inline bool estimate(const decimal *number, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (llabs(number->power) > LARGEST_EXACT_POWER)
        return false;
    double leading = number->negative ? -(double)number->leading : (double)number->leading;
    *value = number->power < 0 ? leading / powers[-number->power] : leading * powers[number->power];
    return true;
}

/* Whether an error in a double's last places could change the float that it rounds to. */
static bool is_hard_to_narrow(double value) {
    const uint64_t half = UINT64_C(1) << 28, margin = 4;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & (2 * half - 1)) - (half - margin) <= 2 * margin || value > 1e38 || value < -1e38;
}

const char *pen_parse_float(const char *text, const char *end, float *value) {
    decimal number;
    if (!scan(text, end, &number))
        return NULL;
    char respelled[RESPELLED_SIZE];
    double wide;
    *value = estimate(&number, &wide) && !is_hard_to_narrow(wide)
                 ? (float)wide
                 : strtof(respell(&number, respelled), NULL);
    return number.end;
}

const char *pen_parse_double(const char *text, const char *end, double *value) {
    decimal number;
    if (!scan(text, end, &number))
        return NULL;
    char respelled[RESPELLED_SIZE];
    if (number.leading >> 53 || !estimate(&number, value))
        *value = strtod(respell(&number, respelled), NULL);
    return number.end;
}
