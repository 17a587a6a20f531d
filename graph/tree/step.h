/* The steps of a path or a glob pattern. */
#ifndef VELA_GRAPH_STEP_H
#define VELA_GRAPH_STEP_H

#include "base/memory.h"

typedef struct vela_step {
    const char *text; /* As written, with its backslashes. */
    size_t length;
    bool escaped; /* Whether it has any. */
} vela_step;

/* Reads the next step and moves `*path` past it. Its length is zero at the end. */
static inline vela_step vela_step_next(const char **path)
{
    const char *at = *path;
    while (*at == '/')
        at++;
    vela_step step = {.text = at};
    for (; *at && *at != '/'; at++) {
        if (VELA_UNLIKELY(*at == '\\' && at[1])) {
            step.escaped = true;
            at++;
        }
    }
    step.length = (size_t)(at - step.text);
    *path = at;
    return step;
}

static inline bool vela_step_is(vela_step step, const char *text)
{
    return step.length == strlen(text) && memcmp(step.text, text, strlen(text)) == 0;
}

/* The character at `*at`, which is moved past it and its backslash. */
static inline char vela_step_character(vela_step step, size_t *at)
{
    *at += step.text[*at] == '\\' && *at + 1 < step.length;
    return step.text[(*at)++];
}

#endif
