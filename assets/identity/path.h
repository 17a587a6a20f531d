/* The rules for asset paths and names. Nothing here touches the disk, and any thread may call.
 *
 * An asset path is a root ("" for the mounted tree, or "file:" for the whole file system), then a
 * slash before each name. A clean one has no empty names, "." or "..". Messages give the cause
 * alone, for the caller to name the file. */
#ifndef VELA_ASSETS_IDENTITY_PATH_H
#define VELA_ASSETS_IDENTITY_PATH_H

#include "base/containers/text.h"

#include <vela/uuid.h>

#define VELA_FILE_SYSTEM_ROOT "file:"
#define VELA_UUID_SCHEME "uuid:"
#define VELA_SIDECAR_SUFFIX ".meta"

typedef struct vela_path {
    char text[4096];
} vela_path;

typedef enum vela_entry {
    VELA_ENTRY_NONE,
    VELA_ENTRY_FILE,
    VELA_ENTRY_FOLDER,
} vela_entry;

size_t vela_path_root_length(const char *path);
/* What to call a file in a message. */
const char *vela_path_shown(const char *path);
/* Fails if the text does not fit. */
bool vela_path_format(vela_path *path, vela_error *error, const char *format, ...)
    VELA_PRINTF(3, 4);
/* Whether a path in the mounted tree has no name that is empty, "." or "..". */
bool vela_path_is_clean(const char *path);
/* Appends the names in `length` bytes of `steps` to a clean path, which stays clean. */
bool vela_path_append(vela_path *path, const char *steps, size_t length, vela_error *error);
/* The clean path that the file at `from` means by `reference`, in which backslashes count as
 * slashes. */
bool vela_path_resolve(const char *from, const char *reference, vela_path *path, vela_error *error);
/* The reverse: appends how the file at `from` refers to `to`. With `dotted`, that starts with "./"
 * or
 * "../". */
void vela_path_append_relative(vela_text *text, const char *from, const char *to, bool dotted);

/* The one case rule: two names or paths are the same if their keys are. A key is the text with its
 * case folded, in NFC. Returns `key->text`. */
const char *vela_path_key(const char *text, vela_path *key);
bool vela_paths_match(const char *a, const char *b);
/* The text in NFC, or in NFD. Returns `normal->text`. */
const char *vela_path_normalize(const char *text, bool composed, vela_path *normal);

/* The UUID of what has no sidecar. It depends on the clean path alone. */
vela_uuid vela_path_uuid(const char *path);
/* The one to try next, when that is taken. */
vela_uuid vela_uuid_next(vela_uuid taken);
/* Whether `text` is "uuid:" and a UUID, alone or before a '#'. `part` gets what follows the '#', or
 * NULL. */
bool vela_path_parse_uuid(const char *text, vela_uuid *uuid, const char **part);

/* Whether a name is one that tools leave about, which is no asset. */
bool vela_name_is_ignored(const char *name);
bool vela_name_is_sidecar(const char *name);

#endif
