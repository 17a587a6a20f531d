/* Between names of any text and USD's identifiers. Each depends on the other alone, so it stays the
 * same whatever else a model gains or loses. docs/prefabs.md has the rule. */
#ifndef VELA_ASSETS_USD_SCHEMA_NAMING_H
#define VELA_ASSETS_USD_SCHEMA_NAMING_H

#include "base/containers/text.h"

/* Appends the identifier of the `repeat`th thing, from zero, that has this name. */
void vela_name_encode(vela_text *out, const char *name, size_t length, uint32_t repeat);
/* Appends the name, and returns the repeat. An identifier that no name gives stands for itself. */
uint32_t vela_name_decode(vela_text *out, const char *identifier, size_t length);

/* Finds a number that is free: zero, or one after a number that is taken. It is the first if they
 * were taken in order, and costs the logarithm of that. `is_taken` is last called with it. */
uint32_t vela_name_find_free(bool (*is_taken)(void *user, uint32_t number), void *user);

/* Appends the name of the attribute that holds a value from its item `first` on. */
void vela_value_name_encode(vela_text *out, const char *name, uint32_t first);
/* False, with nothing appended, if the attribute holds no such value. */
bool vela_value_name_decode(vela_text *out, const char *attribute, uint32_t *first);

/* Empties a text, and leaves it with bytes unless it has failed. */
static inline void vela_text_restart(vela_text *text)
{
    text->length = 0;
    vela_text_append_bytes(text, "", 0);
}

#endif
