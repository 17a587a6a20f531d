/* The words of a .usda file. There are no tokens: the grammar asks for what it expects. The source
 * ends with a zero and has no other, so nothing needs to test for its end. */
#ifndef VELA_ASSETS_USD_TEXT_SCANNER_H
#define VELA_ASSETS_USD_TEXT_SCANNER_H

#include "assets/usd/layer/value.h"
#include "assets/usd/text/text.h"

typedef struct vela_usd_scanner {
    const char *at;
    vela_usd_layer *layer;
    vela_error *error;
    vela_usd_spec prim;       /* What relative paths start from. */
    int depth;                /* Of dictionaries. */
    VELA_ARRAY(char) scratch; /* A stack of the elements of the lists that are open. */
} vela_usd_scanner;

typedef struct vela_usd_word {
    const char *text;
    size_t length;
} vela_usd_word;

#define VELA_USD_IS(word, literal)                                                                 \
    ((word).length == sizeof(literal) - 1 && memcmp((word).text, literal, sizeof(literal) - 1) == 0)

/* These return false. */
bool vela_usd_scan_fail(vela_usd_scanner *self, const char *at, const char *format, ...)
    VELA_PRINTF(3, 4);
/* Gives the error that some other call has set its place in the file. */
bool vela_usd_scan_blame(vela_usd_scanner *self, const char *at);
bool vela_usd_scan_expected(vela_usd_scanner *self, const char *what);

static inline bool vela_usd_is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

/* Gives `at` if no comment starts there, or if it never ends. */
const char *vela_usd_skip_comment(const char *at);

/* Passes spaces and comments, and with `lines` the ends of lines too. */
VELA_ALWAYS_INLINE const char *vela_usd_skip(const char *at, bool lines)
{
    for (;;) {
        while (*at == ' ')
            at++;
        if (VELA_LIKELY(*at > '/'))
            return at;
        const char *next = *at == '#' || *at == '/'
                               ? vela_usd_skip_comment(at)
                               : at + (*at == '\t' || (lines && vela_usd_is_line_end(*at)));
        if (next == at)
            return at;
        at = next;
    }
}

/* Passes space, and then the character if it is next. */
VELA_ALWAYS_INLINE bool vela_usd_accept(vela_usd_scanner *self, char wanted, bool lines)
{
    const char *at = vela_usd_skip(self->at, lines);
    if (*at != wanted)
        return false;
    self->at = at + 1;
    return true;
}

VELA_ALWAYS_INLINE bool vela_usd_expect(vela_usd_scanner *self, char wanted, bool lines)
{
    if (VELA_LIKELY(vela_usd_accept(self, wanted, lines)))
        return true;
    self->at = vela_usd_skip(self->at, lines);
    return vela_usd_scan_expected(self, (char[]){'\'', wanted, '\'', 0});
}

/* The next name on the line. Its length is zero if there is none. */
static inline vela_usd_word vela_usd_scan_word(vela_usd_scanner *self, vela_usd_kind kind)
{
    const char *start = vela_usd_skip(self->at, false);
    self->at = start + vela_usd_name_length(start, kind);
    return (vela_usd_word){start, (size_t)(self->at - start)};
}

static inline bool vela_usd_scan_intern(vela_usd_scanner *self, vela_usd_word word,
                                        vela_usd_token *token)
{
    *token = vela_usd_intern(self->layer->names, word.text, word.length);
    return *token != VELA_USD_NO_TOKEN || vela_fail_memory(self->error);
}

/* Passes one string, path, comment or other character. NULL if it is not closed. */
const char *vela_usd_pass_piece(const char *at);
/* What a string or an asset path that is closed stands for. NULL if memory is short. */
char *vela_usd_unquote(vela_arena *arena, const char *at);

/* These three start at the opening mark. A text is interned if its type is VELA_USD_TOKEN. */
bool vela_usd_scan_string(vela_usd_scanner *self, vela_usd_type type, const char **text);
bool vela_usd_scan_asset(vela_usd_scanner *self, const char **text);
bool vela_usd_scan_path(vela_usd_scanner *self, bool is_arc, bool only_prims, const char **text);
/* Passes a value of any form, by its brackets and quotes, and keeps its text. */
bool vela_usd_scan_unknown(vela_usd_scanner *self, vela_usd_value *value);

/* Values, in read_value.c. */

/* The rest of a type that starts with `word`. */
bool vela_usd_read_type(vela_usd_scanner *self, vela_usd_word word, vela_usd_shape *shape,
                        vela_usd_token *name);
/* An attribute's, which may be a block. */
bool vela_usd_read_value(vela_usd_scanner *self, vela_usd_shape shape, vela_usd_value *value);
bool vela_usd_read_samples(vela_usd_scanner *self, vela_usd_shape shape, vela_usd_value *value);
/* From the equals sign on, of a field that has its key and its operation. */
bool vela_usd_read_field(vela_usd_scanner *self, const vela_usd_key_rule *rule,
                         vela_usd_field *field);

#endif
