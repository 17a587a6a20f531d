/* NAME.meta, the YAML file that holds the UUID and the import settings of NAME. Any thread. */
#ifndef VELA_ASSETS_IDENTITY_SIDECAR_H
#define VELA_ASSETS_IDENTITY_SIDECAR_H

#include "assets/identity/path.h"
#include "base/containers/text.h"

typedef struct vela_sidecar {
    vela_uuid uuid;
    vela_text settings; /* Its bytes are for the functions below. NULL if there are none. */
} vela_sidecar;

/* Reads the system's file `path`. On success the caller frees the settings. It fails with
 * VELA_ERROR_NOT_FOUND if there is no file, and names `shown` and the line of any fault. */
bool vela_sidecar_read(const vela_allocator *allocator, const char *path, const char *shown,
                       vela_sidecar *sidecar, vela_error *error);

/* Appends the text of a sidecar with this UUID: that of the system's file `model` with nothing else
 * changed or, if `model` is NULL, a new one. Fails with VELA_ERROR_EXISTS unless the model's guid
 * is `had`, which is null for none. */
bool vela_sidecar_compose(vela_text *text, const char *model, vela_uuid had, vela_uuid uuid,
                          vela_error *error);

/* Appends the text of the system's file `model`, with one setting changed or, if `value` is NULL,
 * taken away. */
bool vela_sidecar_amend(vela_text *text, const char *model, const char *key, const char *value,
                        vela_error *error);

/* Settings are keys and values in turn, each ending with a zero, up to an empty key. They may be
 * NULL. */

/* NULL if absent. */
const char *vela_settings_get(const char *settings, const char *key);
/* In bytes, without the empty key. */
size_t vela_settings_size(const char *settings);
/* Whatever their order. Zero if there are none. */
uint64_t vela_settings_hash(const char *settings);

#endif
