#include "render/flat/text/layout.h"

#include "base/containers/text.h"

#include <math.h>
#include <uchar.h>
#include <utf8proc.h>

enum {
    DEFAULT_SIZE = 16,
    TAB_SPACES = 4,
    ZERO_WIDTH_SPACE = 0x200b,
    ELLIPSIS = 0x2026,
    IDEOGRAPHIC_SPACE = 0x3000,
    REPLACEMENT = 0xfffd,
};

typedef struct setter {
    vela_layout *layout;
    vela_fonts *fonts;
    vela_text_style style;
    vela_face_chain chain;
} setter;

static bool is_among(uint32_t code, const char32_t *codes)
{
    while (*codes && *codes != code)
        codes++;
    return *codes;
}

static bool is_space(uint32_t code)
{
    return code == ' ' || code == '\t' || code == ZERO_WIDTH_SPACE || code == IDEOGRAPHIC_SPACE;
}

/* Chinese, Japanese and Korean, with their punctuation, which may break anywhere. */
static bool is_wide(uint32_t code)
{
    return (code >= 0x2e80 && code < 0xd7b0) || (code >= 0xf900 && code < 0xfb00) ||
           (code >= 0xff00 && code < 0xffa0) || (code >= 0x20000 && code < 0x40000);
}

static bool may_break_between(uint32_t before, uint32_t after)
{
    if (is_space(before) || is_space(after))
        return !is_space(after);
    if (!is_wide(before) && !is_wide(after))
        return (before == '-' || before == U'–' || before == U'—') && after > '9';
    return !is_among(before, U"([{‘“〈《「『【〔（［｛") &&
           !is_among(after, U"!%),.:;?]}’”…、。〉》」』】〕ー！％），．：；？］｝");
}

static bool is_unseen(uint32_t code)
{
    if (code < 0xa0)
        return code < ' ' || code >= 0x7f;
    bool selects_variant = code >= 0xfe00 && code <= 0xfe0f;
    return selects_variant || utf8proc_category((int32_t)code) == UTF8PROC_CATEGORY_CF;
}

static bool is_mark(uint32_t code)
{
    return code >= 0x300 && utf8proc_category((int32_t)code) == UTF8PROC_CATEGORY_MN;
}

/* Every kind of line end becomes '\n'. */
static size_t decode(const char *text, uint32_t *code)
{
    int32_t decoded = (uint8_t)*text;
    int length = decoded < 0x80 ? 1 : vela_character_length(text);
    if (length > 1)
        utf8proc_iterate((const uint8_t *)text, length, &decoded);
    *code = !length ? REPLACEMENT : decoded == '\r' ? '\n' : (uint32_t)decoded;
    return *code == '\n' && text[0] == '\r' && text[1] == '\n' ? 2 : (size_t)VELA_MAX(length, 1);
}

static bool shape(const setter *s, vela_letter *letter, vela_font_character *character)
{
    *character = (vela_font_character){0};
    if (letter->code != '\t' && is_unseen(letter->code))
        return true;
    if (!vela_fonts_character(s->fonts, &s->chain, letter->code == '\t' ? ' ' : letter->code,
                              character))
        return false;
    letter->face = is_space(letter->code) ? 0 : character->face;
    letter->advance = character->advance * s->style.size;
    letter->advance += letter->attached ? 0 : s->style.letter_spacing;
    return true;
}

/* Whether a font has one character for a letter with its accent, which then looks as it should. */
static bool compose(const setter *s, uint32_t base, uint32_t *mark)
{
    int32_t pair[] = {(int32_t)base, (int32_t)*mark};
    vela_font_character whole;
    if (utf8proc_normalize_utf32(pair, 2, UTF8PROC_COMPOSE | UTF8PROC_STABLE) != 1 ||
        !vela_fonts_character(s->fonts, &s->chain, (uint32_t)pair[0], &whole) || !whole.glyph)
        return false;
    *mark = (uint32_t)pair[0];
    return true;
}

/* Gives each letter its advance, kerning included. */
static bool read_letters(const setter *s, const char *text, size_t length)
{
    vela_letter *letters = s->layout->letters.items;
    vela_font_character before = {0}, character;
    uint32_t count = 0;
    for (size_t at = 0; at < length; before = character) {
        vela_letter letter = {(uint32_t)at};
        at += decode(text + at, &letter.code);
        for (uint32_t mark; (uint8_t)text[at] >= 0xcc;) {
            size_t size = decode(text + at, &mark);
            if (!is_mark(mark) || !compose(s, letter.code, &mark))
                break;
            letter.code = mark;
            at += size;
        }
        letter.attached = count && letters[count - 1].code != '\n' && is_mark(letter.code);
        if (!shape(s, &letter, &character))
            return false;
        if (count && before.face && character.face)
            letters[count - 1].advance +=
                vela_fonts_kerning(s->fonts, &before, &character) * s->style.size;
        letters[count++] = letter;
    }
    letters[count] = (vela_letter){(uint32_t)length, '\n'};
    s->layout->letters.count = count + 1;
    return true;
}

/* Places letters from `first` on, and returns where the next line starts. With `anywhere`, it fills
 * the line with no regard for words. */
static uint32_t fill_line(const setter *s, uint32_t first, float width, bool anywhere)
{
    vela_letter *letters = s->layout->letters.items;
    float x = 0;
    for (uint32_t at = first, word = 0;; at++) {
        vela_letter *letter = &letters[at];
        letter->x = x;
        letter->line = s->layout->metrics.lines;
        if (letter->code == '\n')
            return at + 1;
        if (letter->code == '\t' && letter->advance > 0) {
            float stop = TAB_SPACES * letter->advance;
            x = (floorf(x / stop + 1e-3f) + 1) * stop;
            continue;
        }
        x += letter->advance;
        if (at == first || letter->attached || width == INFINITY)
            continue;
        if (!anywhere && may_break_between(letter[-1].code, letter->code))
            word = at;
        if (x > width && !is_space(letter->code))
            return word ? word : at;
    }
}

/* Where the line's ink and its own spaces end; those at which it wraps hang outside. */
static float line_width(const vela_letter *letters, uint32_t first, uint32_t end)
{
    if (letters[end - 1].code == '\n')
        return letters[end - 1].x;
    while (end > first && is_space(letters[end - 1].code))
        end--;
    return end > first ? letters[end - 1].x + letters[end - 1].advance : 0;
}

/* Makes this the last line. Returns its end, or zero if memory is short. */
static uint32_t end_with_ellipsis(const setter *s, uint32_t first, float width)
{
    vela_letter *letters = s->layout->letters.items, dots = {.code = ELLIPSIS};
    if (!shape(s, &dots, &(vela_font_character){0}))
        return 0;
    uint32_t end = fill_line(s, first, width - dots.advance, true);
    while (end > first && (letters[end - 1].code == '\n' || is_space(letters[end - 1].code)))
        end--;
    dots.offset = letters[end].offset;
    dots.x = end > first ? letters[end - 1].x + letters[end - 1].advance : 0;
    dots.line = s->layout->metrics.lines;
    letters[end] = dots;
    letters[end + 1] = (vela_letter){dots.offset, '\n', 0, dots.line, dots.x + dots.advance};
    return s->layout->letters.count = end + 2;
}

static bool set_lines(const setter *s)
{
    vela_layout *layout = s->layout;
    vela_letter *letters = layout->letters.items;
    /* Text must fit the width that it was measured to have, even after some rounding. */
    float width = s->style.width > 0 ? s->style.width * 1.00001f + 1e-3f : INFINITY;
    for (uint32_t first = 0, end; first < layout->letters.count; first = end) {
        end = fill_line(s, first, width, false);
        if (layout->metrics.lines + 1 == s->style.max_lines && end < layout->letters.count &&
            !(end = end_with_ellipsis(s, first, width)))
            return false;
        float used = VELA_MIN(line_width(letters, first, end), width);
        float shift = (s->style.width - used) * 0.5f * (float)s->style.align;
        for (uint32_t i = first; i < end; i++)
            letters[i].x += shift;
        layout->metrics.width = VELA_MAX(layout->metrics.width, used);
        layout->metrics.lines++;
    }
    layout->metrics.height = (float)layout->metrics.lines * layout->line_height;
    return true;
}

bool vela_layout_text(vela_layout *layout, vela_fonts *fonts, const vela_text_style *style,
                      const char *text, vela_error *error)
{
    setter s = {layout, fonts};
    if (style)
        s.style = *style;
    style = &s.style;
    size_t length = text ? strlen(text) : 0;
    if (style->width == INFINITY)
        s.style.width = 0;
    if (!isfinite(style->size + style->width + style->line_height + style->letter_spacing) ||
        style->size < 0 || style->width < 0 || style->line_height < 0 ||
        style->align > VELA_ALIGN_RIGHT)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a text style has a length that is negative or not finite, or an unknown "
                         "alignment");
    if (length > VELA_MAX_QUADS)
        return vela_fail(error, VELA_ERROR_LIMIT, "a text may have %u bytes", VELA_MAX_QUADS);
    if (!vela_fonts_chain(fonts, style->font, &s.chain, error))
        return false;

    const vela_face *face = vela_fonts_at(fonts, s.chain.faces[0]);
    float size = layout->size = s.style.size = style->size > 0 ? style->size : DEFAULT_SIZE;
    layout->line_height = style->line_height > 0 ? style->line_height : face->line_height * size;
    layout->metrics = (vela_text_metrics){
        .baseline = (layout->line_height + (face->ascent - face->descent) * size) / 2};
    return (vela_array_reserve(&fonts->allocator, &layout->letters, length + 2) &&
            read_letters(&s, text, length) && set_lines(&s)) ||
           vela_fail_memory(error);
}

vela_rect vela_layout_caret(const vela_layout *layout, size_t offset)
{
    const vela_letter *found = layout->letters.items, *end = found + layout->letters.count;
    for (const vela_letter *letter = found; letter < end && letter->offset <= offset; letter++)
        if (!letter->attached)
            found = letter;
    return (vela_rect){found->x, (float)found->line * layout->line_height, 0, layout->line_height};
}

size_t vela_layout_offset_at(const vela_layout *layout, vela_vec2 point)
{
    float lines = point.y / layout->line_height;
    uint32_t line = lines > 0 ? (uint32_t)fminf(lines, (float)layout->metrics.lines - 1) : 0;
    const vela_letter *best = NULL;
    for (uint32_t i = 0; i < layout->letters.count; i++) {
        const vela_letter *letter = &layout->letters.items[i];
        if (letter->line == line && !letter->attached &&
            (!best || point.x > (best->x + letter->x) / 2))
            best = letter;
    }
    return best ? best->offset : 0;
}
