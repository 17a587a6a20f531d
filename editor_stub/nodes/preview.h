/* A picture beside the graph: a shape that wears an effect, or the scene as the viewport has it.
 * Its nodes are in the scene only while it shows, in a visibility layer of their own. */
#ifndef VELA_EDITOR_NODES_PREVIEW_H
#define VELA_EDITOR_NODES_PREVIEW_H

#include <vela/orbit.h>

#include "editor_stub/panel.h"

typedef enum vela_subject {
    VELA_SUBJECT_BALL,
    VELA_SUBJECT_BOX,
    VELA_SUBJECT_RING,
    VELA_SUBJECT_SCENE,
} vela_subject;

/* Zero to start with. */
typedef struct vela_preview {
    vela_subject subject;
    vela_orbit orbit;
    vela_node top, camera, shape;
    vela_asset target, meshes[VELA_SUBJECT_SCENE], effect, material;
    vela_rect rect;
    uint64_t revision; /* Of the effect, or a hash of why it did not load. */
    bool has_failed;
} vela_preview;

/* `effect` is an asset path, or NULL for the scene alone. Gives what is wrong with the effect in
 * `fault`, and returns whether loading it has had another outcome. */
bool vela_preview_draw(vela_preview *self, const vela_workspace *workspace, const char *effect,
                       vela_error *fault);
/* Gives back all that it holds. */
void vela_preview_rest(vela_preview *self, vela_app *app);

#endif
