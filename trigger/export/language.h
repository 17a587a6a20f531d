/* The language that kinds are written in: a typed part of what C and JavaScript have in common. One
 * pass checks it and writes it as either. */
#ifndef VELA_TRIGGER_EXPORT_LANGUAGE_H
#define VELA_TRIGGER_EXPORT_LANGUAGE_H

#include "trigger/graph/graph.h"

/* What the pieces of one export share. */
typedef struct vela_dialect {
    const vela_trigger_graph *graph;
    bool is_c;
    const char *dot;    /* Reaches a member of `run` or `state`. */
    vela_arena scratch; /* Pieces of text, until a function is finished. */
    bool *called;       /* Optional: set for each of the graph's functions that is called. */
    bool failed;        /* Memory was short, so that some piece is empty. */
} vela_dialect;

/* A piece of a kind's code, for one node. */
typedef struct vela_translation {
    const vela_kind_entry *kind;
    uint32_t position; /* In the kind's `code`. */
    const char *node;
    /* By slot: an expression, or for a flow output the function to call. NULL if it is unwired. */
    const char *spellings[VELA_MAX_TRIGGER_PINS];
    const char *reread; /* Statements that read the inputs again, a line each. */
    uint32_t uses;      /* Filled, as in vela_kind_code. */
} vela_translation;

/* Appends statements, or the expression of a pure kind. */
bool vela_trigger_translate(vela_dialect *dialect, vela_translation *piece, vela_text *out,
                            vela_error *error);
/* Checks a piece of code, and fills its `uses`. */
bool vela_trigger_check_code(const vela_trigger_graph *graph, vela_kind_entry *kind,
                             uint32_t position, vela_error *error);

bool vela_trigger_is_reserved(const char *name);
const vela_trigger_signature *vela_trigger_find_function(const vela_trigger_graph *graph,
                                                         const char *name);

/* spell.c. The text is in `scratch`, and is never NULL. */
const char *vela_spell(vela_dialect *dialect, const char *format, ...) VELA_PRINTF(2, 3);
/* In C, what can initialize the type. A node's path is looked up, for the graph's node `at`. */
const char *vela_spell_initializer(vela_dialect *dialect, vela_trigger_type type,
                                   vela_trigger_value value, const char *at);
/* The same as an expression, which needs no brackets. */
const char *vela_spell_value(vela_dialect *dialect, vela_trigger_type type,
                             vela_trigger_value value, const char *at);
/* Each of `arguments` follows a comma. */
const char *vela_spell_call(vela_dialect *dialect, const vela_trigger_signature *function,
                            const char *at, const char *arguments);
/* What declares a variable. */
const char *vela_spell_type(const vela_dialect *dialect, vela_trigger_type type);

#endif
