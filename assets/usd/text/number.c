#include "assets/usd/text/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const double vela_usd_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                         1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum {
    MOST_DIGITS = 19, /* In 64 bits. */
    MOST_FIVES = 27,  /* The same for a power of five. */
};

typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
    int64_t count; /* Of digits, but for leading zeros. */
} decimal;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static const char *scan_digits(const char *at, decimal *number)
{
    for (; is_digit(*at); at++) {
        number->digits = number->digits * 10 + (uint64_t)(*at - '0');
        number->count += number->count || *at != '0';
    }
    return at;
}

static const char *scan_exponent(const char *at, decimal *number)
{
    const char *first = at + 1 + (at[1] == '-' || at[1] == '+'), *end = first;
    int64_t size = 0;
    for (; is_digit(*end); end++)
        size = VELA_MIN(size * 10 + (*end - '0'), INT64_C(1) << 40);
    number->exponent += at[1] == '-' ? -size : size;
    return end > first ? end : NULL;
}

/* Ten is five times two, and only the fives are work. In 128 bits the product is exact, and the
 * quotient has bits to spare, the last of which can tell of a remainder. */
static double scale_exactly(decimal number)
{
    uint64_t fives = 1;
    for (int64_t i = llabs(number.exponent); i > 0; i--)
        fives *= 5;
    if (number.exponent >= 0)
        return ldexp((double)((unsigned __int128)number.digits * fives), (int)number.exponent);
    int shift = 64 + __builtin_clzll(number.digits);
    unsigned __int128 wide = (unsigned __int128)number.digits << shift, quotient = wide / fives;
    return ldexp((double)(quotient | (quotient * fives != wide)), (int)number.exponent - shift);
}

const char *vela_usd_scan_any_number(const char *text, double *number)
{
    const char *first = text + (*text == '-');
    double sign = first > text ? -1 : 1;
    if (strncmp(first, "inf", 3) == 0 || strncmp(first, "nan", 3) == 0) {
        *number = *first == 'n' ? NAN : sign * INFINITY;
        return first + 3;
    }
    if (!is_digit(first[*first == '.']))
        return NULL;
    decimal parts = {0};
    const char *at = scan_digits(first, &parts);
    if (*at == '.') {
        const char *point = at + 1;
        at = scan_digits(point, &parts);
        parts.exponent = point - at;
    }
    if ((*at | 32) == 'e' && !(at = scan_exponent(at, &parts)))
        return NULL;
    if (parts.count <= MOST_DIGITS && llabs(parts.exponent) <= MOST_FIVES) {
        *number = sign * (parts.digits ? scale_exactly(parts) : 0);
        return at;
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    *number = strtod_l(text, NULL, plain);
    freelocale(plain);
    return at;
}

char *vela_usd_print_integer(char *text, uint64_t size, bool is_negative)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + size % 10);
    while (size /= 10);
    *text = '-';
    return mempcpy(text + is_negative, first, (size_t)(digits + sizeof digits - first));
}

static bool reads_as(double read, double number, vela_usd_type scalar)
{
    if (scalar == VELA_USD_DOUBLE)
        return read == number;
    return (scalar == VELA_USD_HALF ? vela_usd_round_half((float)read) : (float)read) == number;
}

static char *print_fixed(char *text, uint64_t digits, int places, bool is_negative)
{
    char plain[20];
    int count = (int)(vela_usd_print_integer(plain, digits, false) - plain);
    *text = '-';
    text += is_negative;
    for (int place = VELA_MAX(count - 1, places); place >= 0; place--) {
        *text++ = (char)(place < count ? plain[count - 1 - place] : '0');
        if (place == places && places)
            *text++ = '.';
    }
    return text;
}

static char *print_general(char *text, double number, int precision)
{
    char local[VELA_USD_NUMBER_ROOM], *end = text;
    snprintf(local, sizeof local, "%.*g", precision, number);
    for (const char *at = local; *at; at++) /* The locale's point may be anything. */
        if (is_digit(*at) || strchr("e+-", *at))
            *end++ = *at;
        else if (end > text && end[-1] != '.')
            *end++ = '.';
    *end = 0;
    return end;
}

char *vela_usd_print_real(char *text, double number, vela_usd_type scalar)
{
    if (!isfinite(number))
        return stpcpy(text, isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
    double size = fabs(number);
    bool is_plain = size == 0 || (size >= 1e-5 && size < 1e15);
    for (int places = 0; is_plain && size * vela_usd_powers_of_ten[places] < 1e15; places++) {
        double power = vela_usd_powers_of_ten[places];
        int64_t digits = llrint(size * power);
        if (reads_as((double)digits / power, size, scalar))
            return print_fixed(text, (uint64_t)digits, places, signbit(number));
    }
    int fewest = is_plain ? 16 : scalar == VELA_USD_DOUBLE && isnormal(number) ? 15 : 1;
    for (int precision = fewest;; precision++) {
        char *end = print_general(text, number, precision);
        double read;
        if (precision == 17 ||
            (vela_usd_scan_number(text, &read) && reads_as(read, number, scalar)))
            return end;
    }
}
