/* Nodes, and assets that are made at run time. */
#include "tests/soak/soak.h"

static void make_nodes(world *w, thing *t)
{
    vela_node parent = t->node;
    for (uint32_t i = any_count(w, 1, 24); i--;) {
        char name[96];
        snprintf(name, sizeof name, "%s_%u", t->name, i);
        vela_node node = add_node(
            w, t, (vela_node_desc){name, parent, .mesh = i % 8 ? (vela_asset){0} : w->box});
        if (any_count(w, 0, 1))
            parent = node;
    }
    vela_graph *graph = vela_scene_graph(w->scene);
    check(w,
          vela_vertex_clone(graph, vela_vertex_first_child(graph, t->node), t->node, &w->error).id);
    vela_node last = add_node(w, t, (vela_node_desc){.mesh = w->box});
    check(w, vela_node_set_parent(w->scene, last, parent, VELA_KEEP_WORLD, &w->error) &&
                 vela_vertex_rename(graph, last, t->name, &w->error) &&
                 vela_node_set_layers(w->scene, last, any_count(w, 1, 1 << 30) | 1, &w->error) &&
                 vela_node_set_value(w->scene, last, "base_color", (float[]){any(w, 0, 1), 1, 1, 1},
                                     4, &w->error));
    const vela_space *space = vela_scene_space(w->scene, vela_app_jobs(w->app), &w->error);
    check(w, space);
    vela_space_cast(space, &(vela_ray){{0, 9, 0}, {any(w, -0.4f, 0.4f), -1, 0}});
}

/* Each has a name of its own for a value, which no effect uses. */
static void set_values(world *w, thing *t)
{
    char name[16];
    snprintf(name, sizeof name, "v%u", t->serial);
    vela_node node = add_node(w, t, (vela_node_desc){.mesh = w->box});
    check(w, vela_node_set_value(w->scene, node, name, &(float){1}, 1, &w->error));
}

static vela_asset make_texture(world *w)
{
    uint32_t pixels[40 * 40], width = any_count(w, 2, 40), height = any_count(w, 2, 40);
    for (uint32_t i = 0; i < width * height; i++)
        pixels[i] = (uint32_t)random_bits(&w->random) | 0xff000000;
    vela_asset texture =
        vela_texture_create(w->assets, &(vela_texture){width, height, .pixels = pixels}, &w->error);
    check(w, texture.id);
    return texture;
}

static vela_asset make_mesh(world *w)
{
    vela_vec3 positions[90];
    vela_vec2 uvs[90];
    uint32_t count = 3 * any_count(w, 1, 30);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = any_color(w);
        uvs[i] = (vela_vec2){positions[i].x, positions[i].y};
    }
    vela_primitive primitive = {.vertex_count = count, .positions = positions, .uvs = {uvs}};
    vela_asset mesh = vela_mesh_create(w->assets, &(vela_mesh){&primitive, 1}, &w->error);
    check(w, mesh.id);
    return mesh;
}

static void make_content(world *w, thing *t)
{
    vela_material material = vela_material_default();
    material.roughness = any(w, 0, 1);
    material.slots[VELA_SLOT_BASE_COLOR].texture = t->made[0] = make_texture(w);
    check(w, (t->made[1] = vela_material_create(w->assets, &material, &w->error)).id);
    t->made[2] = make_mesh(w);
    add_node(w, t, (vela_node_desc){.mesh = t->made[2], .material = t->made[1]});
}

static void make_scenery(world *w, thing *t)
{
    t->made[0] = make_mesh(w);
    t->made[1] = make_mesh(w);
    check(w, vela_node_set_static(w->scene, t->node, true, &w->error));
    for (uint32_t i = any_count(w, 2, 8); i--;)
        add_node(w, t, (vela_node_desc){.position = any_color(w), .mesh = t->made[i % 2]});
}

static void make_terrain(world *w, thing *t)
{
    vela_terrain terrain = {t->made[0] = make_texture(w), {any(w, 1, 3), 0.05f, 2}};
    check(w, vela_node_set_terrain(w->scene, t->node, &terrain, &w->error) &&
                 vela_node_set_collider(w->scene, t->node, &(vela_collider){0}, &w->error));
}

static void make_colliders(world *w, thing *t)
{
    vela_collider ground = {.mesh = t->made[0] = make_mesh(w)};
    vela_collider trigger = {VELA_COLLIDER_SPHERE, .radius = any(w, 1, 4), .trigger = true};
    vela_node walker = add_node(w, t, (vela_node_desc){.position = {0.5f, 1, 0.5f}});
    vela_node sensor = add_node(w, t, (vela_node_desc){0});
    check(w, vela_node_set_collider(w->scene, t->node, &ground, &w->error) &&
                 vela_node_set_collider(w->scene, sensor, &trigger, &w->error) &&
                 vela_node_set_character(w->scene, walker, &(vela_character){.walk = any_place(w)},
                                         &w->error));
}

static void make_sprites(world *w, thing *t)
{
    vela_sprite sprite = {{t->made[0] = make_texture(w)}, .order = (int32_t)t->serial, .lit = true};
    check(w,
          vela_node_set_sprite(w->scene, t->node, &sprite, &w->error) &&
              vela_node_set_light_2d(w->scene, t->node, &(vela_light_2d){any_color(w)}, &w->error));
}

static void make_particles(world *w, thing *t)
{
    vela_emitter emitter = {
        .rate = any(w, 10, 60), .speed = 1, .texture = t->made[0] = make_texture(w)};
    emitter.lifetime = any(w, 0.1f, 0.5f);
    check(w, vela_node_set_emitter(w->scene, t->node, &emitter, &w->error));
    emitter.size = any(w, 0.05f, 0.2f);
    check(w, vela_particles_burst(w->scene, &emitter, any_place(w), 5, &w->error));
}

const chore scene_chores[] = {
    {"nodes", 1, make_nodes},
    {"values", 5, set_values},
    {"content", 2, make_content},
    {"scenery", 10, make_scenery},
    {"terrain", 20, make_terrain},
    {"colliders", 4, make_colliders},
    {"sprites", 5, make_sprites},
    {"particles", 5, make_particles},
    {0},
};
