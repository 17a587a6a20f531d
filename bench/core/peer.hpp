// Turns a class into a contender.
#ifndef VELA_BENCH_CORE_PEER_HPP
#define VELA_BENCH_CORE_PEER_HPP

#include "bench/core/contenders.h"

#include <cstddef>

template <class Peer, class Input, void (Peer::*run)(), double (Peer::*checksum)()>
constexpr bench_contender contender(const char *name, void (*prepare)(void *) = nullptr)
{
    return {
        name,
        [](const void *input) -> void * { return new Peer(*static_cast<const Input *>(input)); },
        prepare,
        [](void *state) { (static_cast<Peer *>(state)->*run)(); },
        [](void *state) { return (static_cast<Peer *>(state)->*checksum)(); },
        [](void *state) { delete static_cast<Peer *>(state); },
    };
}

// The ids are random, so an expert would not hash them again.
struct UuidHash {
    std::size_t operator()(const vela_uuid &id) const noexcept
    {
        return id.high ^ id.low;
    }
};

struct UuidEqual {
    bool operator()(const vela_uuid &a, const vela_uuid &b) const noexcept
    {
        return vela_uuid_equal(a, b);
    }
};

template <class Map> struct UuidLookups {
    const items_input &input;
    Map map;
    uint64_t sum = 0;

    explicit UuidLookups(const items_input &items) : input(items)
    {
        for (uint32_t i = 0; i < input.count; i++)
            map.emplace(input.ids[i], i + 1);
    }

    void find()
    {
        uint64_t total = 0;
        for (uint32_t i = 0; i < input.count; i++)
            if (auto found = map.find(input.wanted_ids[i]); found != map.end())
                total += found->second;
        sum = total;
    }

    double checksum()
    {
        return static_cast<double>(sum);
    }
};

#endif
