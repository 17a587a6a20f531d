/* From an import to the cooked bytes of its file, which assets/pack/cooked.c reads. */
#ifndef VELA_ASSETS_COOK_CONTENT_CONTENT_H
#define VELA_ASSETS_COOK_CONTENT_CONTENT_H

#include "assets/cook/content/shelf.h"
#include "assets/cook/texture/texture.h"
#include "assets/importer.h"
#include "base/containers/text.h"

/* What is known of an item of the import, or of the file's own content, from outside it. */
typedef struct vela_item_context {
    vela_texture_use use;
    vela_uuid uuid;          /* Of a link. */
    bool is_drawn_both_ways; /* A mesh is blended and a twin of it is not, or the reverse. */
} vela_item_context;

/* `contexts` has one for each item, after that of the file's own content, so that a local handle is
 * a position in it. This adds the uses that the import's content makes of textures and meshes. */
void vela_cook_find_uses(const vela_import *import, vela_item_context *contexts);

/* Appends nothing if some of the content is of a type that has no cooked form. `settings` are the
 * sidecar's. Fails on a setting that is wrong, or if memory is short. */
bool vela_cook_content(const vela_import *import, const vela_item_context *contexts,
                       const char *settings, vela_shelf *shelf, vela_text *out, vela_error *error);

#endif
