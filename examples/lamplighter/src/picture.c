#include "picture.h"

static void set_view(vela_view *view, const settings *chosen)
{
    view->no_shadows = !chosen->shadows;
    view->shadow_distance = 70;
    view->bloom = chosen->bloom ? 0.3f : 0;
    view->samples = chosen->smooth_edges ? 4 : 1;
    view->detail_error = chosen->detail ? 1 : 3;
    /* Even light and a plain fog cost each pixel less than the sky's. */
    view->ambient = (vela_optional_color){!chosen->detail, {0.42f, 0.36f, 0.46f}};
    view->fog = (vela_fog){.density = 0.006f, .start = 20, .falloff = 0.04f};
    view->fog.color = (vela_optional_color){!chosen->detail, {0.8f, 0.48f, 0.38f}};
}

void picture_apply(game *g, vela_error *error)
{
    set_view(vela_app_view(g->app), &g->settings);
    for (vela_node node = g->level; node.id;
         node = vela_vertex_next_within(g->graph, g->level, node)) {
        vela_terrain *land = vela_node_terrain(g->scene, node);
        if (land)
            land->pixel_error = g->settings.detail ? 2 : 6;
        const vela_light *light = vela_node_light(g->scene, node);
        if (light && light->type != VELA_LIGHT_DIRECTIONAL)
            vela_node_set_enabled(g->scene, node, g->settings.detail, error);
    }
}
