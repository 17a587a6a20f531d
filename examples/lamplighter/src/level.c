#include "level.h"

#include "beacons.h"
#include "hero.h"
#include "pickups.h"
#include "picture.h"

#include <stdio.h>

static const char SAVE[] = "island.usda";

static vela_node hero_among(game *g, vela_node actors, vela_error *error)
{
    vela_node node = actors.id ? vela_graph_find(g->graph, actors, "Hero") : actors;
    if (vela_component_get(g->graph, node, g->types.hero) && vela_node_character(g->scene, node))
        return node;
    vela_error_set(error, VELA_ERROR_NOT_FOUND, "the island's Actors have no Hero");
    return (vela_node){0};
}

bool level_find_hero(game *g, vela_error *error)
{
    g->hero = hero_among(g, g->actors, error);
    return g->hero.id;
}

bool level_create(game *g, vela_error *error)
{
    g->level_prefab = vela_asset_load(vela_app_assets(g->app), "/island.usda", error);
    return g->level_prefab.id && level_restart(g, error);
}

/* For actors that are new, or have been loaded. */
static bool begin(game *g, vela_error *error)
{
    if (!level_find_hero(g, error))
        return false;
    vela_particles_clear(g->scene);
    picture_apply(g, error);
    camera_reset(g);
    pickups_start(g, error);
    return !error->code;
}

bool level_restart(game *g, vela_error *error)
{
    if (g->level.id)
        vela_node_destroy(g->scene, g->level, error);
    g->level = vela_node_create(
        g->scene, &(vela_node_desc){.name = "Level", .prefab = g->level_prefab}, error);
    g->actors = vela_scene_find(g->scene, "/Level/Island/Actors");
    return g->level.id && begin(g, error);
}

static bool report(game *g, const char *done, const vela_error *error)
{
    if (error->code) {
        vela_error_print(error);
        hud_say(g, "%s", error->message);
        return false;
    }
    printf("%s: embers %d, beacons to light %d\n", done, hero_of(g)->embers, beacons_left(g));
    hud_say(g, "%s", done);
    return true;
}

bool level_has_save(const game *g)
{
    return vela_app_has_save(g->app, SAVE);
}

bool level_save(game *g)
{
    vela_error error = {0};
    const char *path = vela_app_save_path(g->app, SAVE, &error);
    if (path)
        vela_scene_save(g->scene, g->actors, path, &error);
    return report(g, "Saved", &error);
}

bool level_load(game *g)
{
    vela_error error = {0};
    const char *path = vela_app_save_path(g->app, SAVE, &error);
    vela_node loaded =
        vela_node_create(g->scene, &(vela_node_desc){.name = "Saved", .parent = g->level}, &error);
    bool ok = !error.code && vela_scene_load(g->scene, path, loaded, &error) &&
              hero_among(g, loaded, &error).id;
    vela_node_destroy(g->scene, ok ? g->actors : loaded, NULL);
    if (ok) {
        g->actors = loaded;
        begin(g, &error);
    }
    return report(g, "Loaded", &error);
}
