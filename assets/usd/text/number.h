/* Decimal numbers, read exactly and written shortly, whatever the locale. */
#ifndef VELA_ASSETS_USD_TEXT_NUMBER_H
#define VELA_ASSETS_USD_TEXT_NUMBER_H

#include "assets/usd/layer/value.h"

enum {
    VELA_USD_EXACT_POWERS = 23,
    VELA_USD_NUMBER_ROOM = 40
};

extern const double vela_usd_powers_of_ten[VELA_USD_EXACT_POWERS];

/* The rest of vela_usd_scan_number, whose digits end at `at`. `places` of them follow the point. */
const char *vela_usd_scan_rare_number(const char *text, const char *at, uint64_t digits,
                                      ptrdiff_t places, double *number);

VELA_ALWAYS_INLINE const char *vela_usd_scan_digits(const char *at, uint64_t *digits)
{
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') < 10; at++)
        *digits = *digits * 10 + digit;
    return at;
}

/* Returns where the number ends, or NULL if there is none. Up to 15 digits and a power of ten are
 * both exact as doubles, so one division rounds the usual number correctly. */
VELA_ALWAYS_INLINE const char *vela_usd_scan_number(const char *text, double *number)
{
    bool is_negative = *text == '-';
    uint64_t digits = 0;
    const char *first = text + is_negative, *at = vela_usd_scan_digits(first, &digits);
    ptrdiff_t places = 0, count = at - first;
    if (*at == '.') {
        const char *point = at + 1;
        at = vela_usd_scan_digits(point, &digits);
        places = at - point;
    }
    if (VELA_UNLIKELY((size_t)(count + places) - 1 >= 15 || (*at | 32) == 'e'))
        return vela_usd_scan_rare_number(text, at, digits, places, number);
    double size = (double)(int64_t)digits;
    if (places)
        size /= vela_usd_powers_of_ten[places];
    uint64_t bits; /* A branch on the sign would be a coin toss. */
    memcpy(&bits, &size, sizeof bits);
    bits |= (uint64_t)is_negative << 63;
    memcpy(number, &bits, sizeof bits);
    return at;
}

/* Writes the fewest digits that read back as the same half, float or double. Returns the end, which
 * has no zero. `text` has VELA_USD_NUMBER_ROOM. */
char *vela_usd_print_real(char *text, double number, vela_usd_type scalar);
char *vela_usd_print_integer(char *text, uint64_t size, bool is_negative);

#endif
