/* The drafts of files are one block, so that an import takes its own with one copy. Each is a clean
 * path with its zero, a size_t, and that many bytes. */
#ifndef VELA_ASSETS_LOADING_DRAFTS_H
#define VELA_ASSETS_LOADING_DRAFTS_H

#include "base/containers/text.h"

#include <string.h>

typedef struct vela_draft {
    const char *start, *bytes; /* Both are NULL if there is none. */
    size_t size;
} vela_draft;

static inline vela_draft vela_draft_find(const vela_text *drafts, const char *path)
{
    for (size_t at = 0; at < drafts->length;) {
        vela_draft draft = {drafts->bytes + at};
        at += strlen(draft.start) + 1 + sizeof draft.size;
        draft.bytes = drafts->bytes + at;
        memcpy(&draft.size, draft.bytes - sizeof draft.size, sizeof draft.size);
        if (!strcmp(draft.start, path))
            return draft;
        at += draft.size;
    }
    return (vela_draft){0};
}

#endif
