/* Mutations that mostly keep a format's syntax, so that they get past its scanner. The seeds are
 * the dictionary. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/random.h"

#include <ctype.h>

typedef struct span {
    const uint8_t *bytes;
    size_t size;
} span;

typedef struct mutation {
    uint8_t *bytes;
    size_t size, capacity;
    uint64_t *random;
} mutation;

typedef bool byte_test(uint8_t byte);

static bool is_digit(uint8_t byte)
{
    return isdigit(byte);
}

static bool is_in_word(uint8_t byte)
{
    return isalnum(byte) || byte == '_';
}

static bool is_in_line(uint8_t byte)
{
    return byte != '\n';
}

/* The run of such bytes at or after a random place. It may be empty. */
static span pick(span all, byte_test *belongs, uint64_t *random)
{
    size_t start = random_below(random, (uint32_t)all.size);
    while (start < all.size && !belongs(all.bytes[start]))
        start++;
    size_t end = start;
    while (start && belongs(all.bytes[start - 1]))
        start--;
    while (end < all.size && belongs(all.bytes[end]))
        end++;
    return (span){all.bytes + start, end - start + (belongs == is_in_line && end < all.size)};
}

/* `with` may lie in the input. */
static void replace(mutation *input, span old, span with)
{
    uint8_t copy[512];
    size_t at = (size_t)(old.bytes - input->bytes), size = input->size - old.size + with.size;
    if (with.size > sizeof copy || size > input->capacity)
        return;
    memcpy(copy, with.bytes, with.size);
    memmove(input->bytes + at + with.size, old.bytes + old.size, input->size - at - old.size);
    memcpy(input->bytes + at, copy, with.size);
    input->size = size;
}

static span edge_number(uint64_t *random)
{
    static const char *const numbers[] = {
        "0",     "1",          "2",          "3",          "4",
        "7",     "16",         "-1",         "255",        "256",
        "65535", "65536",      "0.5",        "1e-45",      "3e38",
        "1e308", "2147483647", "2147483648", "4294967295", "18446744073709551615",
        "nan",   "inf"};
    const char *number = numbers[random_below(random, VELA_COUNT_OF(numbers))];
    return (span){(const uint8_t *)number, strlen(number)};
}

static void overwrite(mutation *input)
{
    /* With, as floats, one, the largest, infinity and not a number. */
    static const uint64_t edges[] = {0,          1,          0xff,       0xffff,
                                     0x3f800000, 0x7f7fffff, 0x7f800000, 0x7fffffff,
                                     0x80000000, 0xffffffff, INT64_MAX,  UINT64_MAX};
    size_t width = (size_t)1 << random_below(input->random, 4);
    if (input->size < width)
        return;
    uint8_t *at = input->bytes + random_below(input->random, (uint32_t)(input->size - width + 1));
    uint64_t value = 0;
    memcpy(&value, at, width);
    if (random_below(input->random, 2))
        value = edges[random_below(input->random, VELA_COUNT_OF(edges))];
    else
        value += (uint64_t)random_below(input->random, 17) - 8;
    memcpy(at, &value, width);
}

static void change_text(mutation *input, span seed)
{
    uint64_t *random = input->random;
    span all = {input->bytes, input->size}, source = random_below(random, 2) ? seed : all;
    uint32_t kind = random_below(random, 16);
    span old = pick(all, kind < 5 ? is_digit : kind < 10 ? is_in_word : is_in_line, random);
    if (kind < 5) {
        replace(input, old, edge_number(random));
    } else if (kind < 10) {
        replace(input, old, pick(source, is_in_word, random));
    } else if (kind < 12) {
        replace(input, old, (span){all.bytes, 0});
    } else if (kind < 14) {
        replace(input, (span){old.bytes, 0}, pick(source, is_in_line, random));
    } else if (kind < 15) {
        overwrite(input);
    } else { /* Deep nesting, long names and long lists. */
        span piece = {old.bytes + random_below(random, (uint32_t)old.size), 0};
        size_t length = 1 + random_below(random, 32);
        size_t rest = (size_t)(old.bytes + old.size - piece.bytes);
        span repeated = {piece.bytes, VELA_MIN(length, rest)};
        for (uint32_t count = 1u << random_below(random, 10); count; count--)
            replace(input, piece, repeated);
    }
}

size_t fuzz_mutate(const fuzz_session *session, uint8_t *bytes, size_t size, size_t capacity,
                   uint64_t *random)
{
    mutation input = {bytes, size, capacity, random};
    const vela_text *seed = &session->seeds[random_below(random, session->seed_count)];
    if (session->target->has_offsets)
        overwrite(&input);
    else
        change_text(&input, (span){(const uint8_t *)seed->bytes, seed->length});
    return input.size;
}
