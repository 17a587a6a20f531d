/* Tries the formats that suit a use, smallest first, and measures the harm that each does. */
#include "assets/cook/texture/texture.h"

#include "assets/content.h"
#include "assets/cook/texture/blocks.h"
#include "assets/cook/texture/mipmaps.h"
#include "base/containers/hash.h"

#include <math.h>
#include <stdatomic.h>

/* Errors are root mean squares, in 255ths. Detail hides error, so a block may have the first, and
 * a share of its own contrast. */
#define SMOOTH_ERROR 1.5f
#define CONTRAST_SHARE 0.25f
/* No block may have more than this many times what it is allowed. */
#define GLARING 4.0f
#define MOST_MEAN_ERROR 3.5

enum {
    BLOCKS_FOR_EACH_FLAW = 50,
    PIXELS_FOR_EACH_FLIP = 2000, /* Across a mask's cutoff. */
    SMALL_PIXELS = 64 * 64,      /* Compressing these saves nothing worth having. */
    PALETTE_COLORS = 256,
    SWATCH_WIDTH = 8,
    ROWS_AT_ONCE = 4,
};

/* Whole numbers, so that the order of adding makes no difference. */
typedef struct harm {
    _Atomic uint64_t squares, flaws, flips;
    atomic_bool excessive;
} harm;

typedef struct compressing {
    vela_texture from, to; /* One level of each. */
    vela_texture_use use;
    bool channels[4]; /* Those that are used. */
    harm *harm;       /* NULL if it is not measured. */
} compressing;

static uint32_t blocks_along(uint32_t side)
{
    return (side + 3) / 4;
}

/* Past an edge, the last pixel repeats. Unused channels are made even, so that they cost no bits.
 */
static vela_block read_block(const compressing *work, uint32_t column, uint32_t row)
{
    vela_block block;
    for (uint32_t i = 0; i < 16; i++) {
        size_t x = VELA_MIN(4 * column + i % 4, work->from.width - 1);
        size_t y = VELA_MIN(4 * row + i / 4, work->from.height - 1);
        const uint8_t *pixel = (const uint8_t *)work->from.pixels + 4 * (y * work->from.width + x);
        for (int channel = 0; channel < 4; channel++)
            block.pixels[i][channel] = work->channels[channel] ? pixel[channel] : 255;
    }
    return block;
}

static float signed_unit(uint8_t byte)
{
    return (float)byte / 127.5f - 1;
}

static uint8_t byte_of_signed(float value)
{
    return (uint8_t)(value * 127.5f + 128);
}

/* BC5 keeps X and Y, which give Z only if the length is one. */
static void normalize_block(vela_block *block)
{
    for (int i = 0; i < 16; i++) {
        uint8_t *pixel = block->pixels[i];
        vela_vec3 normal = {signed_unit(pixel[0]), signed_unit(pixel[1]), signed_unit(pixel[2])};
        float length = vela_vec3_length(normal);
        for (int axis = 0; axis < 3; axis++)
            pixel[axis] = byte_of_signed(signed_unit(pixel[axis]) / length);
    }
}

static void derive_z(vela_block *block)
{
    for (int i = 0; i < 16; i++) {
        float x = signed_unit(block->pixels[i][0]), y = signed_unit(block->pixels[i][1]);
        block->pixels[i][2] = byte_of_signed(sqrtf(VELA_MAX(1 - x * x - y * y, 0)));
    }
}

typedef struct block_harm {
    float error, contrast; /* Mean squares. */
    uint32_t flips;
} block_harm;

static block_harm measure(const compressing *work, const vela_block *source, const vela_block *got)
{
    bool see_through = work->channels[3] && !(work->use.flags & VELA_USE_COLOR);
    block_harm found = {0};
    int used = 0;
    for (int channel = 0; channel < 4; channel++) {
        int sum = 0, squares = 0, misses = 0;
        for (int i = 0; work->channels[channel] && i < 16; i++) {
            int value = source->pixels[i][channel], miss = value - got->pixels[i][channel];
            sum += value;
            squares += value * value;
            misses += see_through && channel < 3 && !source->pixels[i][3] ? 0 : miss * miss;
        }
        used += work->channels[channel];
        found.error += (float)misses / 16;
        found.contrast += (float)(16 * squares - sum * sum) / 256;
    }
    float cutoff = work->use.cutoff * 255;
    for (int i = 0; i < 16; i++)
        found.flips +=
            ((float)source->pixels[i][3] >= cutoff) != ((float)got->pixels[i][3] >= cutoff);
    return (block_harm){found.error / (float)used, found.contrast / (float)used, found.flips};
}

/* Sums only grow, so the verdict is the same however early it is reached. */
static void add_harm(const compressing *work, uint64_t squares, uint64_t flaws, uint64_t flips)
{
    harm *total = work->harm;
    uint64_t blocks = (uint64_t)blocks_along(work->from.width) * blocks_along(work->from.height);
    squares += atomic_fetch_add(&total->squares, squares);
    flaws += atomic_fetch_add(&total->flaws, flaws);
    flips += atomic_fetch_add(&total->flips, flips);
    if ((double)squares > MOST_MEAN_ERROR * MOST_MEAN_ERROR * 16 * (double)blocks ||
        flaws > blocks / BLOCKS_FOR_EACH_FLAW || flips > 16 * blocks / PIXELS_FOR_EACH_FLIP)
        total->excessive = true;
}

static void compress_row(const compressing *work, uint32_t row)
{
    uint32_t columns = blocks_along(work->from.width);
    size_t size = vela_texture_level_size(&(vela_texture){1, 1, work->to.format}, 0);
    uint8_t *bytes = (uint8_t *)work->to.pixels + (size_t)row * columns * size;
    uint64_t squares = 0, flaws = 0, flips = 0;
    for (uint32_t column = 0; column < columns; column++, bytes += size) {
        vela_block source = read_block(work, column, row);
        if (work->to.format == VELA_PIXELS_BC5)
            normalize_block(&source);
        vela_block got = vela_block_compress(work->to.format, &source, bytes);
        if (!work->harm)
            continue;
        if (work->to.format == VELA_PIXELS_BC5)
            derive_z(&got);
        block_harm found = measure(work, &source, &got);
        float excess = sqrtf(found.error) / (SMOOTH_ERROR + CONTRAST_SHARE * sqrtf(found.contrast));
        squares += (uint64_t)(found.error * 16);
        flaws += excess > 1;
        flips += found.flips;
        if (excess > GLARING)
            work->harm->excessive = true;
    }
    if (work->harm)
        add_harm(work, squares, flaws, flips);
}

static void compress_rows(void *user, uint32_t first, uint32_t end)
{
    const compressing *work = user;
    for (uint32_t row = first; row < end && !(work->harm && work->harm->excessive); row++)
        compress_row(work, row);
}

static vela_texture level_of(const vela_texture *texture, uint32_t level)
{
    const uint8_t *pixels = texture->pixels;
    for (uint32_t before = 0; before < level; before++)
        pixels += vela_texture_level_size(texture, before);
    return (vela_texture){vela_level_side(texture->width, level),
                          vela_level_side(texture->height, level), texture->format, pixels};
}

static void compress_level(compressing work, uint32_t level, vela_jobs *jobs)
{
    work.from = level_of(&work.from, level);
    work.to = level_of(&work.to, level);
    vela_parallel_for(jobs, blocks_along(work.from.height), ROWS_AT_ONCE, compress_rows, &work);
}

static bool is_opaque(const vela_texture *texture)
{
    const uint8_t *bytes = texture->pixels;
    uint8_t alpha = 255;
    for (size_t i = 3, size = vela_texture_level_size(texture, 0); i < size; i += 4)
        alpha &= bytes[i];
    return alpha == 255;
}

static bool has_few_colors(const vela_texture *texture)
{
    uint64_t seen[4 * PALETTE_COLORS] = {0};
    uint32_t colors = 0;
    for (size_t i = 0, size = vela_texture_level_size(texture, 0); i < size; i += 4) {
        uint64_t color = UINT64_C(1) << 32;
        memcpy(&color, (const uint8_t *)texture->pixels + i, 4);
        size_t place = vela_hash_integer(color) % VELA_COUNT_OF(seen);
        while (seen[place] && seen[place] != color)
            place = (place + 1) % VELA_COUNT_OF(seen);
        if (!seen[place] && ++colors > PALETTE_COLORS)
            return false;
        seen[place] = color;
    }
    return true;
}

/* Swatches that shade one way, and are even the other. */
static bool is_made_of_ramps(const vela_texture *texture)
{
    const uint8_t *bytes = texture->pixels;
    size_t row = 4 * (size_t)texture->width, size = row * texture->height, across = 0, down = 0;
    for (size_t i = row; i < size; i += 4) {
        across += memcmp(bytes + i, bytes + i - 4, 4) != 0;
        down += memcmp(bytes + i, bytes + i - row, 4) != 0;
    }
    size_t even = VELA_MIN(across, down);
    return even < size / 4 / SWATCH_WIDTH && 3 * even < VELA_MAX(across, down);
}

/* A model may spread one texel of a palette over a whole wall. */
static bool is_palette(const vela_texture *texture)
{
    return has_few_colors(texture) || is_made_of_ramps(texture);
}

static bool must_stay_exact(const vela_texture *texture, vela_texture_use use)
{
    return use.flags & VELA_USE_EXACT || texture->width * texture->height <= SMALL_PIXELS ||
           VELA_MIN(texture->width, texture->height) < 16 ||
           (use.flags & VELA_USES_OF_SRGB && is_palette(texture));
}

/* Marks the channels that are used, and returns the first format to try. BC7 follows BC1. */
static vela_pixel_format plan(compressing *work)
{
    uint32_t flags = work->use.flags;
    bool all = flags & (VELA_USES_OF_SRGB | VELA_USE_NORMAL);
    work->channels[0] = all || flags & VELA_USE_OCCLUSION;
    work->channels[1] = work->channels[2] = all || flags & VELA_USE_METALLIC_ROUGHNESS;
    work->channels[3] = flags & VELA_USES_WITH_ALPHA && !is_opaque(&work->from);
    return flags & VELA_USE_NORMAL ? VELA_PIXELS_BC5
           : !work->channels[1]    ? VELA_PIXELS_BC4
           : work->channels[3]     ? VELA_PIXELS_BC7
                                   : VELA_PIXELS_BC1;
}

static bool compress(vela_texture *texture, vela_texture_use use, bool always, vela_jobs *jobs,
                     vela_arena *arena)
{
    compressing work = {*texture, *texture, use};
    work.to.format = VELA_PIXELS_BC7;
    if (!(work.to.pixels = vela_arena_allocate(arena, vela_texture_size(&work.to), 1)))
        return false;
    for (work.to.format = plan(&work);; work.to.format = VELA_PIXELS_BC7) {
        bool last = work.to.format != VELA_PIXELS_BC1;
        harm total = {0};
        work.harm = last && always ? NULL : &total;
        compress_level(work, 0, jobs);
        work.harm = NULL;
        if (!total.excessive)
            break;
        if (last)
            return true;
    }
    for (uint32_t level = 1; level <= texture->mip_count; level++)
        compress_level(work, level, jobs);
    *texture = work.to;
    return true;
}

/* Mipmaps made for one of these are wrong for the others. */
static bool has_one_known_use(uint32_t flags)
{
    int kinds = !!(flags & VELA_USES_OF_SRGB) + !!(flags & VELA_USE_NORMAL) +
                !!(flags & VELA_USES_OF_FACTORS);
    return kinds == 1 && !(flags & VELA_USE_UNKNOWN);
}

bool vela_texture_cook(vela_texture *texture, vela_texture_use use, vela_compression compression,
                       vela_jobs *jobs, vela_arena *arena)
{
    if (texture->format != VELA_PIXELS_RGBA8 || texture->mip_count || !has_one_known_use(use.flags))
        return true;
    vela_texture full = *texture;
    full.mip_count = vela_full_mip_count(texture);
    void *pixels = vela_arena_allocate(arena, vela_texture_size(&full), 1);
    if (!pixels)
        return false;
    full.pixels = memcpy(pixels, texture->pixels, vela_texture_size(texture));
    if (!vela_mipmaps_fill(&full, use, jobs, &arena->allocator))
        return false;
    *texture = full;
    bool always = compression == VELA_COMPRESSION_ALWAYS;
    return compression == VELA_COMPRESSION_NONE || (!always && must_stay_exact(texture, use)) ||
           compress(texture, use, always, jobs, arena);
}
