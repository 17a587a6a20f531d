/* The editor's panels, and where each lies. */
#ifndef VELA_EDITOR_LAYOUT_H
#define VELA_EDITOR_LAYOUT_H

#include "editor_stub/panel.h"

typedef struct vela_layout vela_layout;

/* Creates every panel. The caller owns it; NULL is ignored. */
vela_layout *vela_layout_create(vela_workspace *workspace, vela_error *error);
void vela_layout_destroy(vela_layout *layout);
void vela_layout_draw(vela_layout *layout, vela_rect room);
/* Between frames. */
void vela_layout_work(vela_layout *layout);

#endif
