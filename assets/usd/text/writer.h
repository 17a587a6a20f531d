/* What the two halves of writing share. */
#ifndef VELA_ASSETS_USD_TEXT_WRITER_H
#define VELA_ASSETS_USD_TEXT_WRITER_H

#include "assets/usd/layer/value.h"
#include "assets/usd/text/text.h"

typedef struct vela_usd_writer {
    const vela_usd_layer *layer;
    const char *source; /* Empty if it has none. */
    vela_text *out;
    /* The source's own habits. */
    const char *line_end, *indent;
    size_t indent_length;
    int depth;
    /* For writing in pieces: `out` then holds only what follows the last run of the source. */
    vela_usd_piece_function *take;
    void *user;
    uint32_t run_start, run_end;
} vela_usd_writer;

/* Ends the line, and indents the next. */
void vela_usd_write_line(vela_usd_writer *self);
void vela_usd_write_value(vela_usd_writer *self, vela_usd_value value);
/* What follows a field's equals sign. */
void vela_usd_write_field(vela_usd_writer *self, const vela_usd_field *field);

#endif
