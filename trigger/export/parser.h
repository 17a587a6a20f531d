/* What the statements and the expressions of the kinds' language share. */
#ifndef VELA_TRIGGER_EXPORT_PARSER_H
#define VELA_TRIGGER_EXPORT_PARSER_H

#include "trigger/export/language.h"

enum {
    VELA_CODE_MOST_BYTES = 4096,
    VELA_CODE_MOST_DEPTH = 32,
    VELA_CODE_MOST_LOCALS = 32,
};

typedef struct vela_code_name {
    char text[VELA_MAX_TRIGGER_NAME + 1];
} vela_code_name;

/* After a fault it sees only the end of the code, so callers check once, when they have finished.
 */
typedef struct vela_code_parser {
    vela_dialect *dialect;
    vela_translation *piece;
    const char *at;
    uint32_t depth;
    uint32_t inputs_read; /* Counts each mention. */
    struct {
        vela_code_name name;
        vela_trigger_type type;
    } locals[VELA_CODE_MOST_LOCALS];
    uint32_t local_count;
    bool failed;
    vela_error *error;
} vela_code_parser;

typedef struct vela_expression {
    const char *text;
    vela_trigger_type type;
    int binding;     /* How tightly its outermost operator binds. */
    bool is_action;  /* It calls one, so it may not be part of another expression. */
    bool is_storage; /* It may be assigned to. */
} vela_expression;

vela_expression vela_code_fail(vela_code_parser *in, const char *format, ...) VELA_PRINTF(2, 3);
/* Steps over a mark or a whole word, if that comes next. */
bool vela_code_take(vela_code_parser *in, const char *mark);
void vela_code_expect(vela_code_parser *in, const char *mark);
vela_code_name vela_code_take_name(vela_code_parser *in);
/* Counts a level of nesting, which the caller takes off again. */
void vela_code_descend(vela_code_parser *in);
/* Whether it means anything here. */
bool vela_code_knows(const vela_code_parser *in, const char *name);

vela_expression vela_code_expression(vela_code_parser *in);
/* The text of an expression that must have this type, and call no action. */
const char *vela_code_value(vela_code_parser *in, vela_trigger_type type);

#endif
