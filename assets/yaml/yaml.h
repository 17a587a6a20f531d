/* The YAML files that people edit, as a small tree that remembers its lines.
 *
 * Errors start with "line N: ", and whoever knows the file's name puts that in front. The readers
 * of single values accept a NULL node, and then leave their result as it was. */
#ifndef VELA_ASSETS_YAML_H
#define VELA_ASSETS_YAML_H

#include "base/containers/arena.h"
#include "base/containers/text.h"

#include <vela/importer.h>

enum {
    VELA_YAML_MOST_BYTES = 1 << 20,
    VELA_YAML_MOST_DEPTH = 32,
    VELA_YAML_MOST_KEYS = 4096, /* Of one mapping. */
};

typedef enum vela_yaml_kind {
    VELA_YAML_TEXT,
    VELA_YAML_LIST,
    VELA_YAML_MAP,
} vela_yaml_kind;

typedef struct vela_yaml {
    vela_yaml_kind kind;
    uint32_t line, count;
    uint32_t column, end_column; /* In characters, from zero. The end is zero if on another line. */
    const char *key;  /* Within a mapping, and otherwise that of the list that holds it. */
    const char *text; /* "" unless it is text. */
    const struct vela_yaml *first, *next;
    uint32_t key_line; /* Within a mapping; otherwise zero. */
} vela_yaml;

/* Reads a mapping with a `version` from one to `newest_version`, into the arena. Repeated keys,
 * aliases and a second document are refused. */
const vela_yaml *vela_yaml_parse(vela_arena *arena, const void *bytes, size_t size,
                                 uint32_t newest_version, vela_error *error);

/* The `relink` of an importer of such files. Values that span lines are left as they are. */
bool vela_yaml_relink(void *user, vela_relink *relink, const vela_source *file, vela_error *error);

/* Appends a path that is not empty, in quotes if it needs them or if `quoted`. */
void vela_yaml_write_path(vela_text *output, const char *path, bool quoted);

/* Fails with VELA_ERROR_FORMAT at the node's line. Returns false. */
bool vela_yaml_fail(const vela_yaml *node, vela_error *error, const char *format, ...)
    VELA_PRINTF(3, 4);

/* NULL if `map` is NULL, or has no such key, or nothing follows the key. */
const vela_yaml *vela_yaml_get(const vela_yaml *map, const char *key);
bool vela_yaml_expect(const vela_yaml *node, vela_yaml_kind kind, vela_error *error);
/* Requires a mapping whose keys are all among `keys`, which has spaces between them. */
bool vela_yaml_check_keys(const vela_yaml *map, const char *keys, vela_error *error);

bool vela_yaml_text(const vela_yaml *node, const char **text, vela_error *error);
/* Gives the position of a word among `words`, which has spaces between them. Case is ignored. */
bool vela_yaml_choice(const vela_yaml *node, const char *words, uint32_t *position,
                      vela_error *error);
bool vela_yaml_bool(const vela_yaml *node, bool *value, vela_error *error);
/* Finite, and with a decimal point whatever the locale. */
bool vela_yaml_number(const vela_yaml *node, double *value, vela_error *error);
bool vela_yaml_float(const vela_yaml *node, float *value, vela_error *error);
bool vela_yaml_integer(const vela_yaml *node, uint32_t least, uint32_t most, uint32_t *value,
                       vela_error *error);
/* A list of `least` to `most` numbers, where a lone number counts as a list of one. */
bool vela_yaml_floats(const vela_yaml *node, uint32_t least, uint32_t most, float *values,
                      vela_error *error);

#endif
