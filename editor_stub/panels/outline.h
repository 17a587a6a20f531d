/* The rows that the hierarchy lists: the open part of the tree, or the nodes that match a search.
 *
 * A sweep visits a bounded number of nodes in a frame, and the old rows show until it ends. So a
 * row's node may be gone. */
#ifndef VELA_EDITOR_OUTLINE_H
#define VELA_EDITOR_OUTLINE_H

#include <vela/scene.h>

#define VELA_OUTLINE_STEP 12000u

typedef struct vela_outline_rows {
    vela_node *nodes;
    uint32_t count, capacity;
} vela_outline_rows;

/* Zero is an empty one, with all closed. After changing `search`, restart it. */
typedef struct vela_outline {
    vela_outline_rows shown, next;
    vela_node cursor; /* That the sweep visits next. */
    bool sweeping;
    bool all_open;
    vela_outline_rows flipped; /* By index: the nodes that differ from `all_open`. */
    char search[128];
} vela_outline;

void vela_outline_free(vela_outline *outline);
void vela_outline_restart(vela_outline *outline);
/* Takes one step, if a sweep is under way. False if memory is short. */
bool vela_outline_sweep(vela_outline *outline, const vela_scene *scene);

bool vela_outline_is_open(const vela_outline *outline, vela_node node);
/* These restart it. The first does nothing if memory is short. */
void vela_outline_open(vela_outline *outline, vela_node node, bool open);
void vela_outline_open_all(vela_outline *outline, bool open);
/* `shown.count` if it has no row. */
uint32_t vela_outline_find(const vela_outline *outline, vela_node node);

#endif
