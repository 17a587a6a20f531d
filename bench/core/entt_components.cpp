#include "bench/core/peer.hpp"

#include <entt/entity/registry.hpp>
#include <vector>

namespace
{

struct Position : vela_vec3 {
};
struct Velocity : vela_vec3 {
};
struct Force : vela_vec3 {
};

struct Items {
    const items_input &input;
    entt::registry registry;
    std::vector<entt::entity> entities;

    explicit Items(const items_input &items) : input(items), entities(items.count)
    {
        registry.create(entities.begin(), entities.end());
    }

    template <class Component> void give(int bit)
    {
        for (uint32_t i = 0; i < input.count; i++)
            if (bit < 0 || input.holds[i] >> bit & 1)
                registry.emplace<Component>(entities[i], initial_vector(i));
    }

    double sum_positions()
    {
        double sum = 0;
        for (const Position &position : registry.storage<Position>())
            sum += position.x;
        return sum;
    }
};

struct Iterate : Items {
    explicit Iterate(const items_input &items) : Items(items)
    {
        give<Position>(-1);
        give<Velocity>(-1);
    }

    void run()
    {
        auto group = registry.group<Position, Velocity>();
        for (uint32_t repeat = 0; repeat < input.repeats; repeat++)
            group.each(
                [](Position &position, Velocity &velocity) { advance(&position, &velocity); });
    }

    double checksum()
    {
        return sum_positions();
    }
};

struct Query : Items {
    explicit Query(const items_input &items) : Items(items)
    {
        give<Position>(0);
        give<Velocity>(1);
        give<Force>(2);
    }

    void run()
    {
        auto group = registry.group<Position, Velocity, Force>();
        for (uint32_t repeat = 0; repeat < input.repeats; repeat++)
            group.each([](Position &position, Velocity &velocity, Force &force) {
                accelerate(&position, &velocity, &force);
            });
    }

    double checksum()
    {
        return sum_positions();
    }
};

struct AddRemove : Items {
    using Items::Items;
    double sum = 0;

    void run()
    {
        auto &positions = registry.storage<Position>();
        for (uint32_t i = 0; i < input.count; i++)
            positions.emplace(entities[input.shuffled[0][i]], vela_vec3{1, 2, 3});
        sum += static_cast<double>(positions.size());
        for (uint32_t i = 0; i < input.count; i++)
            positions.erase(entities[input.shuffled[1][i]]);
        sum -= static_cast<double>(positions.size());
    }

    double checksum()
    {
        return sum;
    }
};

template <class Peer> constexpr bench_contender entt_contender()
{
    return contender<Peer, items_input, &Peer::run, &Peer::checksum>("entt");
}

} // namespace

const bench_contender with_entt_iterate = entt_contender<Iterate>();
const bench_contender with_entt_query = entt_contender<Query>();
const bench_contender with_entt_add_remove = entt_contender<AddRemove>();
