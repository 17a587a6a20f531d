/* What the viewport draws over the scene: the grid, the selection, and icons for what has no mesh.
 */
#ifndef VELA_EDITOR_MARKS_H
#define VELA_EDITOR_MARKS_H

#include <vela/orbit.h>
#include <vela/query.h>

#include "editor_stub/panel.h"
#include "editor_stub/viewport/lens.h"

enum {
    VELA_MOST_ICONS = 256
};

typedef struct vela_icon {
    vela_node node;
    vela_vec2 point;
    bool is_camera;
} vela_icon;

/* The cameras and lights that were in view when it was last drawn. */
typedef struct vela_icons {
    vela_query *queries[3];
    vela_icon shown[VELA_MOST_ICONS];
    uint32_t count;
} vela_icons;

/* Again in each frame, since 2D lights are registered late. Free them even if this fails. */
bool vela_icons_start(vela_icons *icons, vela_scene *scene, vela_error *error);
void vela_icons_free(vela_icons *icons);
void vela_icons_draw(vela_icons *icons, const vela_workspace *workspace, const vela_lens *lens,
                     vela_rect room);
vela_node vela_icons_pick(const vela_icons *icons, vela_vec2 mouse);

void vela_mark_grid(vela_renderer *renderer, const vela_orbit *orbit);
void vela_mark_selection(const vela_workspace *workspace, const vela_lens *lens, float aspect);

static inline bool vela_rect_holds(vela_rect rect, vela_vec2 point)
{
    return point.x >= rect.x && point.y >= rect.y && point.x < rect.x + rect.width &&
           point.y < rect.y + rect.height;
}

#endif
