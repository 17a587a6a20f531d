/* Builds a string. Running out of memory is remembered, so it is checked once, at the end. */
#ifndef VELA_BASE_CONTAINERS_TEXT_H
#define VELA_BASE_CONTAINERS_TEXT_H

#include "base/memory.h"

/* Start one as (vela_text){.allocator = ...}. */
typedef struct vela_text {
    vela_allocator allocator;
    char *bytes; /* NULL until something is appended; then it ends with a zero. */
    size_t length, capacity;
    bool failed;
} vela_text;

void vela_text_append_bytes(vela_text *text, const char *bytes, size_t length);
void vela_text_append(vela_text *text, const char *string);
void vela_text_printf(vela_text *text, const char *format, ...) VELA_PRINTF(2, 3);
void vela_text_free(vela_text *text);

/* With few digits if they read back the same, and a decimal point whatever the locale. */
#define VELA_NUMBER_SIZE 32
void vela_format_number(char text[VELA_NUMBER_SIZE], double number, bool is_float);

/* The length of the UTF-8 character at `text`, or zero if it is not well formed. */
int vela_character_length(const char *text);

#endif
