#include "assets/import/json/number.h"

#include <charconv>
#include <cmath>
#include <cstring>

double vela_json_parse_number(const char *text, size_t length)
{
    double value = 0;
    if (std::from_chars(text, text + length, value).ec == std::errc())
        return value;
    bool negative_exponent = std::memchr(text + 1, '-', length - 1);
    return negative_exponent ? 0 : HUGE_VAL;
}
