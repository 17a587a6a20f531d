// A prefab's nodes, made one by one in a hand-written hierarchy. It keeps no index of names.
#include "bench/content/content.h"

#include <entt/entity/registry.hpp>
#include <string>
#include <vector>

namespace
{

using Entity = entt::entity;
constexpr Entity NONE = entt::null;

struct Links {
    Entity parent, first_child, next, previous;
};

struct Spawner {
    const content_spawn_input &input;
    entt::registry registry;
    entt::storage_for_t<Links> &links = registry.storage<Links>();
    entt::storage_for_t<vela_transform> &locals = registry.storage<vela_transform>();
    entt::storage_for_t<vela_affine> &worlds = registry.storage<vela_affine>();
    entt::storage_for_t<std::string> &names = registry.storage<std::string>();
    entt::storage_for_t<vela_asset> &meshes = registry.storage<vela_asset>();
    std::vector<Entity> made = std::vector<Entity>(input.prefab->node_count);

    void spawn(const vela_prefab &prefab)
    {
        for (uint32_t i = 0; i < prefab.node_count; i++) {
            Entity entity = made[i] = registry.create();
            Entity parent = prefab.parents[i] < 0 ? NONE : made[prefab.parents[i]];
            Entity next =
                parent == NONE ? NONE : std::exchange(links.get(parent).first_child, entity);
            if (next != NONE)
                links.get(next).previous = entity;
            links.emplace(entity, parent, NONE, next, NONE);
            locals.emplace(entity, prefab.transforms[i]);
            worlds.emplace(entity);
            names.emplace(entity, prefab.names[i]);
            if (prefab.nodes[i].mesh.id)
                meshes.emplace(entity, prefab.nodes[i].mesh);
        }
    }

    double checksum()
    {
        auto sum = static_cast<double>(meshes.size());
        for (auto [entity, own] : links.each())
            sum += double{locals.get(entity).position.x} *
                       static_cast<double>(names.get(entity).size()) +
                   (own.parent == NONE ? 0 : locals.get(own.parent).position.y);
        return sum;
    }
};

} // namespace

const bench_contender content_entt = {
    "entt",
    [](const void *input) -> void * {
        return new Spawner{*static_cast<const content_spawn_input *>(input)};
    },
    [](void *state) { static_cast<Spawner *>(state)->registry.clear(); },
    [](void *state) {
        auto &peer = *static_cast<Spawner *>(state);
        for (uint32_t i = 0; i < peer.input.copies; i++)
            peer.spawn(*peer.input.prefab);
    },
    [](void *state) { return static_cast<Spawner *>(state)->checksum(); },
    [](void *state) { delete static_cast<Spawner *>(state); },
};
