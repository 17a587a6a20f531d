#include "render/flat/text/kerning.h"

#include "base/containers/bitset.h"

enum {
    KERN_TAG = 0x6b65726e,
    PAIR_LOOKUP = 2,
    EXTENSION_LOOKUP = 9,
    X_ADVANCE = 4,        /* Its bit in the format of a value. */
    MOST_STEPS = 1 << 14, /* In reading the lists, so that a damaged count costs little. */
};

/* Past the end of the table, all is zero. */
static uint32_t word(const vela_kerning *k, size_t at)
{
    return at + 2 <= k->size ? (uint32_t)k->table[at] << 8 | k->table[at + 1] : 0;
}

static uint32_t long_word(const vela_kerning *k, size_t at)
{
    return word(k, at) << 16 | word(k, at + 2);
}

/* Follows the offset that lies `field` bytes into the table at `base`. */
static size_t follow(const vela_kerning *k, size_t base, size_t field)
{
    return base + word(k, base + field);
}

/* Takes the lookups of every script: each covers only the glyphs of its own. */
static void find_lookups(const vela_kerning *k, uint64_t *wanted)
{
    size_t features = follow(k, 0, 6);
    for (size_t i = 0, steps = 0; i < word(k, features); i++) {
        if (long_word(k, features + 2 + 6 * i) != KERN_TAG)
            continue;
        size_t feature = follow(k, features, 6 + 6 * i);
        for (size_t j = 0; j < word(k, feature + 2) && steps++ < MOST_STEPS; j++)
            vela_bits_set(wanted, word(k, feature + 4 + 2 * j));
    }
}

bool vela_kerning_start(const vela_allocator *allocator, vela_kerning *k, uint8_t *table,
                        size_t size)
{
    *k = (vela_kerning){.size = size};
    k->table = table;
    uint64_t wanted[(UINT16_MAX + 1) / 64] = {0};
    find_lookups(k, wanted);
    size_t lookups = follow(k, 0, 8), steps = 0;
    for (uint32_t i = 0; i < word(k, lookups); i++) {
        size_t lookup = follow(k, lookups, 2 + 2 * (size_t)i);
        size_t count = wanted[i / 64] >> i % 64 & 1 ? word(k, lookup + 4) : 0;
        for (size_t j = 0; j < count && steps++ < MOST_STEPS; j++) {
            size_t subtable = follow(k, lookup, 6 + 2 * j);
            uint32_t type = word(k, lookup);
            if (type == EXTENSION_LOOKUP) {
                type = word(k, subtable + 2);
                subtable += long_word(k, subtable + 4);
            }
            if (type == PAIR_LOOKUP && subtable < size &&
                !vela_array_push(allocator, &k->subtables,
                                 (vela_pair_subtable){i, (uint32_t)subtable}))
                return false;
        }
    }
    return true;
}

void vela_kerning_free(const vela_allocator *allocator, vela_kerning *kerning)
{
    vela_free(allocator, kerning->table);
    vela_array_free(allocator, &kerning->subtables);
}

/* Searches records that follow their count, and begin with a glyph or with a range of glyphs.
 * Gives where the record is, or zero. */
static size_t search(const vela_kerning *k, size_t count_at, size_t stride, bool ranges,
                     uint32_t glyph)
{
    for (size_t first = 0, end = word(k, count_at); first < end;) {
        size_t middle = (first + end) / 2, at = count_at + 2 + middle * stride;
        if (glyph < word(k, at))
            end = middle;
        else if (glyph > word(k, ranges ? at + 2 : at))
            first = middle + 1;
        else
            return at;
    }
    return 0;
}

static bool find_covered(const vela_kerning *k, size_t coverage, uint32_t glyph, size_t *index)
{
    bool ranges = word(k, coverage) == 2;
    size_t at = search(k, coverage + 2, ranges ? 6 : 2, ranges, glyph);
    if (at)
        *index = ranges ? word(k, at + 4) + glyph - word(k, at) : (at - coverage - 4) / 2;
    return at;
}

static size_t class_of(const vela_kerning *k, size_t classes, uint32_t glyph)
{
    if (word(k, classes) == 1) {
        size_t index = glyph - word(k, classes + 2);
        return index < word(k, classes + 4) ? word(k, classes + 6 + 2 * index) : 0;
    }
    size_t at = search(k, classes + 2, 6, true, glyph);
    return at ? word(k, at + 4) : 0;
}

static size_t value_size(uint32_t format)
{
    return 2 * (size_t)__builtin_popcount(format & 0xff);
}

/* Where the left glyph's value is, or zero if the subtable does not have the pair. */
static size_t find_value(const vela_kerning *k, size_t subtable, uint32_t left, uint32_t right)
{
    size_t index, size = value_size(word(k, subtable + 4)) + value_size(word(k, subtable + 6));
    if (!find_covered(k, follow(k, subtable, 2), left, &index))
        return 0;
    if (word(k, subtable) == 1) {
        size_t at = search(k, follow(k, subtable, 10 + 2 * index), 2 + size, false, right);
        return at ? at + 2 : 0;
    }
    size_t row = class_of(k, follow(k, subtable, 8), left);
    size_t column = class_of(k, follow(k, subtable, 10), right), columns = word(k, subtable + 14);
    bool listed = row < word(k, subtable + 12) && column < columns;
    return listed ? subtable + 16 + (row * columns + column) * size : 0;
}

/* Lookups add up. Within one, the first subtable that has the pair decides. */
int vela_kerning_between(const vela_kerning *k, uint32_t left, uint32_t right)
{
    int sum = 0;
    uint32_t settled = UINT32_MAX;
    for (uint32_t i = 0; i < k->subtables.count; i++) {
        vela_pair_subtable subtable = k->subtables.items[i];
        size_t value = subtable.lookup == settled ? 0 : find_value(k, subtable.offset, left, right);
        if (!value)
            continue;
        settled = subtable.lookup;
        uint32_t format = word(k, subtable.offset + 4);
        if (format & X_ADVANCE)
            sum += (int16_t)word(k, value + value_size(format & (X_ADVANCE - 1)));
    }
    return sum;
}
