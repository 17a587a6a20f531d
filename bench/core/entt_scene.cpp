// A hierarchy written by hand on EnTT, in an owning group sorted depth-first, with cglm's SIMD
// matrices. It can be brought up to date in three ways; the report takes the fastest for each row.
#include "bench/core/peer.hpp"

#include <cglm/cglm.h>
#include <cmath>
#include <entt/entity/registry.hpp>
#include <memory>
#include <string>
#include <vector>

namespace
{

using Entity = entt::entity;
constexpr Entity NONE = entt::null;

// What a scan reads is kept apart from the other links.
struct Node {
    Entity parent;
    uint32_t changed_in; // A frame number.
};

struct Links {
    Entity first_child = NONE, next = NONE, previous = NONE;
};

struct World {
    mat4 matrix;
};

struct Hierarchy {
    const tree_input &tree;
    entt::registry registry;
    entt::storage_for_t<Node> &nodes = registry.storage<Node>();
    entt::storage_for_t<Links> &links = registry.storage<Links>();
    entt::storage_for_t<vela_transform> &locals = registry.storage<vela_transform>();
    entt::storage_for_t<World> &worlds = registry.storage<World>();
    entt::storage_for_t<std::string> &names = registry.storage<std::string>();
    std::vector<Entity> entities;
    uint32_t frame = 1;

    explicit Hierarchy(const tree_input &input) : tree(input), entities(input.count + 1, NONE)
    {
        for (uint32_t node = 1; node <= tree.count; node++)
            create(node, tree.parents[node]);
    }

    void link(Entity entity, Entity parent)
    {
        nodes.get(entity) = {parent, frame};
        if (parent == NONE)
            return;
        Entity &first = links.get(parent).first_child;
        Links &own = links.get(entity);
        own.next = first;
        own.previous = NONE;
        if (first != NONE)
            links.get(first).previous = entity;
        first = entity;
    }

    void unlink(Entity entity)
    {
        const Links &own = links.get(entity);
        if (own.next != NONE)
            links.get(own.next).previous = own.previous;
        if (own.previous != NONE)
            links.get(own.previous).next = own.next;
        else if (Entity parent = nodes.get(entity).parent; parent != NONE)
            links.get(parent).first_child = own.next;
    }

    Entity create(uint32_t node, uint32_t parent)
    {
        Entity entity = entities[node] = registry.create();
        nodes.emplace(entity);
        links.emplace(entity);
        locals.emplace(entity, tree.transforms[node]);
        worlds.emplace(entity);
        names.emplace(entity, tree.names[node]);
        link(entity, entities[parent]);
        return entity;
    }

    void compute(const vela_transform &local, Entity parent, World &world)
    {
        const float x = local.rotation.x, y = local.rotation.y, z = local.rotation.z,
                    w = local.rotation.w;
        const vela_vec3 s = local.scale, p = local.position;
        mat4 matrix = {
            {(1 - 2 * (y * y + z * z)) * s.x, 2 * (x * y + w * z) * s.x, 2 * (x * z - w * y) * s.x,
             0},
            {2 * (x * y - w * z) * s.y, (1 - 2 * (x * x + z * z)) * s.y, 2 * (y * z + w * x) * s.y,
             0},
            {2 * (x * z + w * y) * s.z, 2 * (y * z - w * x) * s.z, (1 - 2 * (x * x + y * y)) * s.z,
             0},
            {p.x, p.y, p.z, 1},
        };
        if (parent == NONE)
            glm_mat4_copy(matrix, world.matrix);
        else
            glm_mul(worlds.get(parent).matrix, matrix, world.matrix);
    }

    // Calls `visit` with each entity of a subtree, and its parent.
    template <class Visit> void walk(Entity entity, Entity parent, const Visit &visit)
    {
        Entity child = links.get(entity).first_child;
        visit(entity, parent);
        for (; child != NONE; child = links.get(child).next)
            walk(child, entity, visit);
    }

    // Groups run from back to front, and take removals from the back. Sorted in reverse and read
    // through rbegin(), the roots stay put and new entities come last.
    void sort()
    {
        std::vector<uint32_t> ranks(registry.storage<Entity>().size());
        uint32_t rank = 0;
        for (auto [entity, node] : nodes.each())
            if (node.parent == NONE)
                walk(entity, NONE, [&](Entity at, Entity) { ranks[entt::to_entity(at)] = rank++; });
        registry.group<Node, Links, vela_transform, World>().sort([&](Entity a, Entity b) {
            return ranks[entt::to_entity(a)] > ranks[entt::to_entity(b)];
        });
    }

    template <bool only_changed> void scan()
    {
        auto local = locals.rbegin();
        auto world = worlds.rbegin();
        for (auto node = nodes.rbegin(), end = nodes.rend(); node != end;
             ++node, ++local, ++world) {
            if (only_changed && node->changed_in != frame) {
                if (node->parent == NONE || nodes.get(node->parent).changed_in != frame)
                    continue;
                node->changed_in = frame;
            }
            compute(*local, node->parent, *world);
        }
    }

    double sum_positions()
    {
        double sum = 0;
        for (const World &world : worlds)
            sum += std::fabs(world.matrix[3][0]) + std::fabs(world.matrix[3][1]) +
                   std::fabs(world.matrix[3][2]);
        return sum;
    }
};

struct Build {
    const tree_input &tree;
    std::unique_ptr<Hierarchy> hierarchy;

    explicit Build(const tree_input &input) : tree(input)
    {
    }

    void run()
    {
        hierarchy = std::make_unique<Hierarchy>(tree);
    }

    double checksum()
    {
        hierarchy->scan<false>();
        return hierarchy->sum_positions();
    }
};

enum class Method {
    SCAN,
    WALK,
    RECOMPUTE
};

template <Method method> struct Frames : Hierarchy {
    const frame_input *next_frame;
    std::vector<Entity> dirty; // For WALK.
    std::vector<Entity> early; // For SCAN: entities that may lie before their parents.
    uint32_t edits_since_sort = 0;

    explicit Frames(const script_input &script) : Hierarchy(*script.tree), next_frame(script.frames)
    {
        sort();
        scan<false>();
        frame++;
    }

    void note_place(Entity entity)
    {
        if (method != Method::SCAN)
            return;
        Entity parent = nodes.get(entity).parent;
        if (parent != NONE && nodes.index(parent) > nodes.index(entity))
            early.push_back(entity);
    }

    void note_change(Entity entity)
    {
        if (method == Method::WALK)
            dirty.push_back(entity);
    }

    void edit(const frame_input &input)
    {
        for (uint32_t i = 0; i < input.destroyed_count; i++) {
            Entity entity = entities[input.destroyed[i]], last = nodes.data()[nodes.size() - 1];
            unlink(entity);
            registry.destroy(entity);
            if (last != entity)
                note_place(last);
        }
        for (uint32_t i = 0; i < input.created_count; i++)
            note_change(create(input.created[i].node, input.created[i].parent));
        for (uint32_t i = 0; i < input.reparented_count; i++) {
            Entity entity = entities[input.reparented[i].node];
            unlink(entity);
            link(entity, entities[input.reparented[i].parent]);
            note_place(entity);
            note_change(entity);
        }
        for (uint32_t i = 0; i < input.moved_count; i++) {
            Entity entity = entities[input.moved[i]];
            locals.get(entity).position = input.position;
            nodes.get(entity).changed_in = frame;
            note_change(entity);
        }
        edits_since_sort += input.destroyed_count + input.created_count + input.reparented_count;
    }

    void recompute_below(Entity top, Entity above, uint32_t stamp)
    {
        walk(top, above, [&](Entity entity, Entity parent) {
            compute(locals.get(entity), parent, worlds.get(entity));
            nodes.get(entity).changed_in = stamp;
        });
    }

    void run()
    {
        edit(*next_frame++);
        // A sort takes as long as a hundred frames, but only the median frame is reported.
        if (edits_since_sort > tree.count / 8) {
            sort();
            early.clear();
            edits_since_sort = 0;
        }
        if (method != Method::WALK)
            scan<method == Method::SCAN>();
        for (Entity entity : early)
            if (nodes.contains(entity))
                if (Entity parent = nodes.get(entity).parent; nodes.get(parent).changed_in == frame)
                    recompute_below(entity, parent, frame);
        for (Entity entity : dirty)
            if (const Node &node = nodes.get(entity); node.changed_in == frame)
                recompute_below(entity, node.parent, 0);
        dirty.clear();
        frame++;
    }

    double checksum()
    {
        return sum_positions();
    }
};

template <class Peer> constexpr bench_contender frames_contender()
{
    return contender<Peer, script_input, &Peer::run, &Peer::checksum>("entt");
}

} // namespace

const bench_contender with_entt_build = contender<Build, tree_input, &Build::run, &Build::checksum>(
    "entt", [](void *state) { static_cast<Build *>(state)->hierarchy.reset(); });
const bench_contender with_entt_scanning = frames_contender<Frames<Method::SCAN>>();
const bench_contender with_entt_walking = frames_contender<Frames<Method::WALK>>();
const bench_contender with_entt_recomputing = frames_contender<Frames<Method::RECOMPUTE>>();
