/* Inside an overlay. */
#ifndef VELA_EDITOR_OVERLAY_H
#define VELA_EDITOR_OVERLAY_H

#include <vela/overlay.h>

#include "editor_stub/panel.h"

enum {
    VELA_OVERLAY_PANELS = 3
};

struct vela_overlay {
    vela_gui *gui;
    vela_workspace workspace;
    void *states[VELA_OVERLAY_PANELS];
    bool shown;
};

#endif
