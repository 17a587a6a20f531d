/* Reads just enough of GLSL to find its includes, its modules and its uniforms. Whatever else is
 * wrong with it is for the driver to say. */
#ifndef VELA_RENDER_SCANNER_H
#define VELA_RENDER_SCANNER_H

#include "render/shader/program.h"

typedef struct vela_scanner {
    vela_program *program;
    vela_glsl *file;
    char *at;
    uint32_t line, open_conditions;
    vela_error *error;
} vela_scanner;

static inline bool vela_is_word_letter(char letter)
{
    return letter == '_' || (letter >= '0' && letter <= '9') ||
           ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

static inline vela_source_line vela_scanner_location(const vela_scanner *in)
{
    return (vela_source_line){in->file, in->line};
}

/* scanner.c */

/* Whether `length` bytes are a GLSL identifier that fits in a vela_word. */
bool vela_is_word(const char *text, size_t length);
/* Writes spaces over all but the line ends. */
void vela_blank(char *start, const char *end);

/* These pass over space, and then over what they ask for if it comes next. */
bool vela_take_sign(vela_scanner *in, char sign);
bool vela_take_keyword(vela_scanner *in, const char *keyword);
bool vela_take_word(vela_scanner *in, vela_word word);
void vela_skip_space(vela_scanner *in);
/* Passes over the first `sign` that is in no brackets. False at the end of the file. */
bool vela_skip_past(vela_scanner *in, char sign);
/* Fails with "expected ...". */
bool vela_expected(const vela_scanner *in, const char *what);

bool vela_scan(vela_program *program, vela_glsl *file, vela_error *error);

/* uniforms.c */

/* At the start of a statement, takes it if it declares a uniform or a buffer. */
bool vela_scan_declaration(vela_scanner *in);

/* modules.c */

/* After "#pragma module", on a line that ends at `end`. */
bool vela_scan_module(vela_scanner *in, const char *end);
/* After "void", in a module. */
bool vela_scan_function(vela_scanner *in, vela_module *module);

#endif
