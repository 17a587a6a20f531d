/* The converter's only way to the outside. It runs once and ends, so a failure ends it on the spot,
 * and memory is not given back. */
#ifndef VELA_ASSETS_IMPORT_CONVERTER_PARENT_H
#define VELA_ASSETS_IMPORT_CONVERTER_PARENT_H

#include "assets/import/child/protocol.h"
#include "base/containers/array.h"
#include "base/containers/text.h"

#include <stdarg.h>

/* A zero follows the bytes. */
typedef struct blob {
    char *bytes;
    size_t size;
} blob;

/* Gives the reply's bytes: what was asked for or, if false, the cause. */
bool ask(vela_message_kind kind, const char *path, blob *reply);
void warn(const char *format, ...) VELA_PRINTF(1, 2);
_Noreturn void fail(const char *format, ...) VELA_PRINTF(1, 2);
/* Sends the pieces as one result. */
_Noreturn void succeed(const blob *pieces, size_t count);

/* Zeroed. */
void *allocate(size_t count, size_t size);
char *formatted(const char *format, ...) VELA_PRINTF(1, 2);
char *formatted_list(const char *format, va_list values) VELA_PRINTF(1, 0);
blob blob_of(const vela_text *text);

#define push(array, ...)                                                                           \
    (vela_array_push(&(vela_allocator){0}, array, __VA_ARGS__) ? (void)0 : fail("out of memory"))

#endif
