/* Writing an importer: a function from the bytes of a file to content.
 *
 * An importer sees only its vela_import, never the asset graph, so several may run at once on any
 * threads. The functions that take a vela_import are for the thread that runs it, while it runs.
 * The handles that they return are local to the import: store them in content, and they become real
 * ones when the file has loaded. If the importer fails, all that it made is freed. */
#ifndef VELA_IMPORTER_H
#define VELA_IMPORTER_H

#include <vela/asset_type.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_FILE_SIZE (UINT64_C(1) << 32) /* Bytes. A file must be smaller. */

/* What one load may expand to, in bytes: the base, and so many for each byte read, up to a cap. */
#define VELA_IMPORT_BUDGET_BASE (UINT64_C(1) << 30)
#define VELA_IMPORT_BUDGET_PER_BYTE 256
#define VELA_IMPORT_BUDGET_CAP (UINT64_C(16) << 30)

typedef struct vela_source {
    const uint8_t *bytes; /* Aligned to 16. */
    size_t size;
    bool keep; /* Set it if content points into `bytes`. Otherwise they go when the import ends. */
} vela_source;

typedef struct vela_relink vela_relink; /* The mending of one file's paths. */

/* The strings are borrowed for the life of the vela_assets. */
typedef struct vela_importer {
    const char *extensions; /* In lower case, with spaces between: "gltf glb". */
    vela_asset_type type;   /* Of a file's own content. */
    /* Returns the file's own content, which must be in the import's memory, or NULL on failure.
     * The caller adds the name of the file to the error. */
    void *(*run)(void *user, vela_import *import, vela_source *file, vela_error *error);
    void *user;
    uint32_t version; /* Raise it when the same file would give other content. */
    /* Optional: lets a move or a copy mend the paths in a file. It asks vela_relink_path about
     * each, and gives the whole new file to vela_relink_write. If it fails, the file stays as it
     * was. */
    bool (*relink)(void *user, vela_relink *relink, const vela_source *file, vela_error *error);
} vela_importer;

/* Of two importers for one extension, the later wins. Needs `assets` to itself. */
bool vela_importer_register(vela_assets *assets, const vela_importer *importer, vela_error *error);

/* The pool, which may be NULL, and the allocator for memory that the importer frees itself. */
vela_jobs *vela_import_jobs(const vela_import *import);
const vela_allocator *vela_import_allocator(const vela_import *import);

/* Counts other memory or work that a file asks for against the budget. Fails past it, with
 * VELA_ERROR_LIMIT. */
bool vela_import_spend(vela_import *import, size_t count, size_t size, vela_error *error);
/* Memory that lasts as long as the content, not zeroed, and counted against the budget. */
void *vela_import_allocate(vela_import *import, size_t count, size_t size, vela_error *error);

/* Adds a part, "TYPE/NAME". `content` is checked and given its bounds, but not copied. A NULL or
 * empty name becomes "unnamed", and repeats of a name get "~2", "~3" and so on. The positions of
 * nodes in skins and clips are the importer's to get right. */
vela_asset vela_import_add(vela_import *import, vela_asset_type type, const char *name,
                           void *content, vela_error *error);

/* The system's path of the file, with no links in it, for a program that must open it itself. The
 * import owns the text. Name what that program read with vela_import_read. Fails in a pack. */
const char *vela_import_system_path(vela_import *import, vela_error *error);

/* Says that the result depends on what vela_import_read cannot name, such as a file outside the
 * mounts. Every cook then runs the importer again. */
void vela_import_forbid_caching(vela_import *import);

/* A setting from the file's sidecar, or NULL if it is not set. The import owns the text. */
const char *vela_import_setting(const vela_import *import, const char *key);

/* Other files, by "uuid:" and a UUID, or by a path relative to this one. Backslashes count as
 * slashes, and letter case is ignored where just one name then matches. Both fail if the file is
 * missing, or lies outside what is mounted. */

/* Reads a file now. The import owns the result. */
vela_source *vela_import_read(vela_import *import, const char *path, vela_error *error);
/* Refers to a file that is an asset in its own right. It loads once, for all that link to it. */
vela_asset vela_import_link(vela_import *import, vela_asset_type type, const char *path,
                            vela_error *error);
/* The same for one part of such a file, such as "mesh/Door". */
vela_asset vela_import_link_part(vela_import *import, const char *path, const char *part,
                                 vela_error *error);

/* Whether nobody wants the result any more, so that long work can give up. Every function here that
 * allocates or reads then fails, with VELA_ERROR_CANCELLED. */
bool vela_import_cancelled(const vela_import *import);

/* Logs a warning under the name of the file. */
void vela_import_warn(const vela_import *import, const char *format, ...) VELA_PRINTF(2, 3);

/* For `relink`, on its thread, while it runs. */

/* What to write in place of a path that `run` would read or link to, valid until the next call.
 * NULL if it can stay, or is no such path. If every answer is NULL, the file is not replaced. */
const char *vela_relink_path(vela_relink *relink, const char *path);
/* Appends to the new file. A lack of memory is noticed afterwards. */
void vela_relink_write(vela_relink *relink, const void *bytes, size_t size);
const vela_allocator *vela_relink_allocator(const vela_relink *relink);

VELA_END_DECLARATIONS

#endif
