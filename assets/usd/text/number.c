#include "assets/usd/text/number.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#define SIXTEEN_POWERS(suffix)                                                                     \
    1e0##suffix, 1e1##suffix, 1e2##suffix, 1e3##suffix, 1e4##suffix, 1e5##suffix, 1e6##suffix,     \
        1e7##suffix, 1e8##suffix, 1e9##suffix, 1e10##suffix, 1e11##suffix, 1e12##suffix,           \
        1e13##suffix, 1e14##suffix, 1e15##suffix

const double vela_usd_powers_of_ten[] = {
    SIXTEEN_POWERS(), 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum {
    MOST_DIGITS = 19, /* In 64 bits. */
    MOST_EXPONENT = 351,
};

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold 19 digits, and 1e351");

/* Rounded twice at most. */
static long double wide_power(int exponent)
{
    static const long double small[] = {SIXTEEN_POWERS(L)};
    static const long double large[] = {
        1e-352L, 1e-336L, 1e-320L, 1e-304L, 1e-288L, 1e-272L, 1e-256L, 1e-240L, 1e-224L,
        1e-208L, 1e-192L, 1e-176L, 1e-160L, 1e-144L, 1e-128L, 1e-112L, 1e-96L,  1e-80L,
        1e-64L,  1e-48L,  1e-32L,  1e-16L,  1e0L,    1e16L,   1e32L,   1e48L,   1e64L,
        1e80L,   1e96L,   1e112L,  1e128L,  1e144L,  1e160L,  1e176L,  1e192L,  1e208L,
        1e224L,  1e240L,  1e256L,  1e272L,  1e288L,  1e304L,  1e320L,  1e336L};
    unsigned place = (unsigned)(exponent + MOST_EXPONENT + 1);
    return large[place / 16] * small[place % 16];
}

char *vela_usd_print_integer(char *text, uint64_t size, bool is_negative)
{
    *text = '-';
    char *end = text + is_negative + 1;
    for (uint64_t least = 1, tens = size / 10; least <= tens; least *= 10)
        end++;
    char *at = end;
    do
        *--at = (char)('0' + size % 10);
    while (size /= 10);
    return end;
}

static char *print_exponent(char *text, int exponent)
{
    *text = 'e';
    return vela_usd_print_integer(text + 1, (uint64_t)abs(exponent), exponent < 0);
}

/* The double that is nearest to digits * 10^exponent. A long double has eleven bits to spare, so
 * its own error matters only where it lies very near halfway between two. */
static double scale(uint64_t digits, int exponent)
{
    if (digits < UINT64_C(1) << 53 && abs(exponent) < VELA_USD_EXACT_POWERS)
        return exponent < 0 ? (double)(int64_t)digits / vela_usd_powers_of_ten[-exponent]
                            : (double)(int64_t)digits * vela_usd_powers_of_ten[exponent];
    long double wide = (long double)digits * wide_power(exponent),
                doubt = wide * (3 * LDBL_EPSILON);
    double low = (double)(wide - doubt), high = (double)(wide + doubt);
    if (low == high)
        return low;
    char text[VELA_USD_NUMBER_ROOM]; /* It has no point, so the locale has no say. */
    *print_exponent(vela_usd_print_integer(text, digits, false), exponent) = 0;
    return strtod(text, NULL);
}

static bool has_few_digits(const char *first, const char *end, ptrdiff_t places)
{
    while (end - first > MOST_DIGITS && (*first == '0' || *first == '.'))
        first++;
    return end - first - (places && end - first > places) <= MOST_DIGITS;
}

const char *vela_usd_scan_rare_number(const char *text, const char *at, uint64_t digits,
                                      ptrdiff_t places, double *number)
{
    const char *first = text + (*text == '-');
    double sign = (double)(1 - 2 * (first - text));
    if (at == first && (strncmp(at, "inf", 3) == 0 || strncmp(at, "nan", 3) == 0)) {
        *number = *at == 'n' ? NAN : sign * INFINITY;
        return at + 3;
    }
    if (at == first + (*first == '.'))
        return NULL;
    bool is_usual = has_few_digits(first, at, places);
    int64_t exponent = -places;
    if ((*at | 32) == 'e') {
        uint64_t size = 0;
        const char *start = at + 1 + (at[1] == '-' || at[1] == '+');
        if ((at = vela_usd_scan_digits(start, &size)) == start)
            return NULL;
        is_usual &= at - start < 5;
        exponent += (start[-1] == '-' ? -1 : 1) * (int64_t)(uint16_t)size;
    }
    if (is_usual && llabs(exponent) <= MOST_EXPONENT) {
        *number = sign * scale(digits, (int)exponent);
        return at;
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    *number = strtod_l(text, NULL, plain);
    freelocale(plain);
    return at;
}

static bool reads_as(double read, double number, vela_usd_type scalar)
{
    if (scalar == VELA_USD_DOUBLE)
        return read == number;
    return (scalar == VELA_USD_HALF ? vela_usd_round_half((float)read) : (float)read) == number;
}

/* digits * 10^exponent, with an exponent only where it would have many zeros. */
static char *print_decimal(char *text, uint64_t digits, int exponent)
{
    for (; digits % 10000 == 0; exponent += 4)
        digits /= 10000;
    for (; digits % 10 == 0; exponent++)
        digits /= 10;
    char plain[VELA_USD_NUMBER_ROOM];
    int count = (int)(vela_usd_print_integer(plain, digits, false) - plain),
        whole = count + exponent;
    bool has_exponent = whole < -4 || whole > 15;
    int before = has_exponent ? 1 : whole; /* Of the digits, those before the point. */
    if (before <= 0)
        *text++ = '0';
    for (int i = VELA_MIN(before, 0); i < VELA_MAX(count, before); i++) {
        *text = '.';
        text += i == before;
        *text++ = (char)(i >= 0 && i < count ? plain[i] : '0');
    }
    return has_exponent ? print_exponent(text, whole - 1) : text;
}

char *vela_usd_print_real(char *text, double number, vela_usd_type scalar)
{
    if (!isfinite(number))
        return stpcpy(text, isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
    *text = '-';
    text += signbit(number) != 0;
    double size = fabs(number);
    if (size == 0)
        return stpcpy(text, "0");
    /* The power of ten of the first digit, by log10(2), which may leave it one short. */
    int leading = (ilogb(size) * 78913 + (400 << 18)) / (1 << 18) - 400;
    leading += size >= wide_power(leading + 1);
    /* Any number of so few digits survives its type, so a shorter form shows as zeros at the end.
     */
    int count = scalar == VELA_USD_DOUBLE  ? (size < DBL_MIN ? 1 : DBL_DIG)
                : scalar == VELA_USD_FLOAT ? (size < FLT_MIN ? 1 : FLT_DIG)
                                           : 1;
    for (;; count++) {
        int exponent = leading + 1 - count;
        uint64_t digits = (uint64_t)llrintl(size * wide_power(-exponent));
        if (count == DBL_DECIMAL_DIG || reads_as(scale(digits, exponent), size, scalar))
            return print_decimal(text, digits, exponent);
    }
}
