/* One run of an importer: a file goes in, and content comes out that the graph has yet to see. */
#ifndef VELA_ASSETS_IMPORTER_H
#define VELA_ASSETS_IMPORTER_H

#include "assets/identity/mount.h"
#include "assets/store.h"
#include "base/containers/hash_index.h"
#include "base/containers/text.h"

#include <stdatomic.h>

/* Shared by the imports of one load, so that linking to many files does not multiply the limit. */
typedef struct vela_import_budget {
    _Atomic uint64_t read, spent;
    uint32_t users;
} vela_import_budget;

typedef enum vela_item_role {
    VELA_ITEM_PART,
    VELA_ITEM_LINK,
    VELA_ITEM_READ,
} vela_item_role;

/* What an importer added, linked to or read. Its local handle is its position plus one. */
typedef struct vela_import_item {
    vela_item_role role;
    vela_asset_type type;
    const char *name;   /* Of a part; otherwise a clean asset path. */
    void *content;      /* Of a part; the vela_source of a file that was read. */
    uint32_t repeats;   /* Later parts that asked for this name. */
    vela_vertex vertex; /* Set by whoever publishes the import. */
    const char *part;   /* Of a link to a part of the file: "mesh/Door". */
    uint32_t original;  /* Of a part that is a twin (twins.h): a local handle. */
    bool borrows;       /* Its `content` is an earlier part's, and not a copy. */
} vela_import_item;

struct vela_import {
    /* Given. */
    vela_importer importer;
    char *path; /* A clean asset path, which the import owns. */
    vela_mount *mounts;
    vela_allocator allocator;
    vela_logger logger;
    vela_jobs *jobs;
    const vela_types *types;
    /* For a prefab, which may be made of other files: a copy of those that were registered. */
    vela_importer *importers;
    uint32_t importer_count;
    vela_import_budget *budget;
    vela_asset_type expected; /* The type of the file's own content, if that is known by now. */
    bool is_reload;
    vela_text drafts;     /* Optional: a copy of the assets', which the import owns. */
    const char *settings; /* Optional, and borrowed: in place of those of the sidecar. */
    /* Optional: gets each reference as the file spells it, after 'r' if it is read or 'l' if it is
     * linked to, and with its zero. */
    vela_text *survey;
    /* Optional: gets each reference that is found and then the path it led to, with their zeros. */
    vela_text *routes;
    bool trusts_links;     /* They are not looked for, so that a broken one hides no other. */
    bool skips_images;     /* Only a model's tree is wanted, so its pixels may be left unset. */
    atomic_bool cancelled; /* Any thread may set it, at any time. */

    /* Made. */
    void *content;         /* The file's own; NULL if the import failed. */
    vela_sidecar identity; /* The file's UUID and settings. */
    vela_content_memory memory;
    VELA_ARRAY(vela_import_item) items;
    vela_hash_index by_name;
    vela_text missed; /* The references that led to no file, each with its zero. */
    bool forbids_caching;
    bool marks_parts; /* Their names are as stand_ins.h describes. */
    vela_error error; /* The cause, without the file's name. */
};

/* `extensions` are as an importer gives them. */
bool vela_has_extension(const char *path, const char *extensions);
/* The importer for a file's extension, or else one of the type wanted. Zeroed if there is none. */
vela_importer vela_importer_choose(const vela_assets *assets, const char *path,
                                   vela_asset_type wanted);
/* Fills in what is given, but for the budget. False if memory is short. */
bool vela_import_start(const vela_assets *assets, const char *path, vela_importer importer,
                       vela_import *import);

/* The importer that would load the file at a clean path, for an import of a prefab. */
vela_importer vela_import_importer_of(const vela_import *import, const char *path);

/* As vela_import_read and vela_import_link, by a clean path. `part` may be NULL. */
vela_source *vela_import_read_at(vela_import *import, const char *path, vela_error *error);
vela_asset vela_import_link_at(vela_import *import, vela_asset_type type, const char *path,
                               const char *part, vela_error *error);
/* Adds a twin of a part. `materials` is NULL, or has one for each primitive of a mesh. */
vela_asset vela_import_add_twin(vela_import *import, const char *name, vela_asset part,
                                const vela_asset *materials, vela_error *error);
/* The item itself, unless it is a twin. */
vela_asset vela_import_original(const vela_import *import, vela_asset item);
/* By a name with its type: "mesh/Door". */
bool vela_import_has_part(const vela_import *import, const char *name);
/* Frees all that was made or read, for an import that is never run and only lends its memory. */
void vela_import_restart(vela_import *import);

/* Puts a file's name before an import's error, unless that begins with it, as "FILE:3:8: " does. */
void vela_import_name_error(vela_error *error, const char *name);

/* Any thread. */
void vela_import_run(vela_import *import);
void vela_import_free(vela_import *import);

#endif
