/* Finding and changing the links in a layer's text by its words alone. That is quicker than reading
 * it, reaches values that we do not understand, and changes no other byte. Any thread. */
#ifndef VELA_ASSETS_USD_LINKS_MENTIONS_H
#define VELA_ASSETS_USD_LINKS_MENTIONS_H

#include "assets/identity/path.h"
#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "base/containers/text.h"

/* The dictionary of pins, in custom data: string "./door.usda" = "uuid:..." */
#define VELA_USD_PINS "velaLinks"

/* All the places where a layer has one path. */
typedef struct vela_mention {
    const char *text;
    vela_uuid pin;
    bool is_link;            /* Otherwise only its pin is left. */
    const char *replacement; /* For the caller to set. */
} vela_mention;

typedef struct vela_mention_place {
    uint32_t start, end, mention;
    const char *part; /* What follows the path's '#', or NULL. */
} vela_mention_place;

/* Start one as (vela_mentions){.memory.allocator = ...}. */
typedef struct vela_mentions {
    vela_arena memory;
    VELA_ARRAY(vela_mention) paths;
    VELA_ARRAY(vela_mention_place) places;
} vela_mentions;

/* Of the file's path in a link, which may go on to name a part: "./ship.glb#mesh/Hull". */
size_t vela_link_file_length(const char *link);

/* `source` ends with a zero. Paths that name no one file, such as URLs and patterns, are left out.
 * False if memory is short. */
bool vela_mentions_find(vela_mentions *mentions, const char *source);
/* Has a mention lead from the layer at `from` to `to`, which are clean paths. False if memory is
 * short. */
bool vela_mention_redirect(vela_mentions *mentions, vela_mention *mention, const char *from,
                           const char *to);
void vela_mentions_replace(const vela_mentions *mentions, const char *source, size_t size,
                           vela_text *out);
void vela_mentions_free(vela_mentions *mentions);

#endif
