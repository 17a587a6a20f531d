// What the C++ peers share.
#pragma once

#include <cstdlib>
#include <memory>

#include "bench/jobs/workload.h"

template <class Item> using malloc_array = std::unique_ptr<Item[], decltype(&std::free)>;

struct graph_data {
    const workload &work;
    malloc_array<workload_task> tasks{workload_tasks(&work), std::free};

    double checksum() const
    {
        return workload_task_checksum(&work, tasks.get());
    }
};

struct loop_data {
    const workload &work;
    malloc_array<float> items{workload_items(&work), std::free};

    double checksum() const
    {
        return workload_item_checksum(&work, items.get());
    }
};

template <class Peer> constexpr bench_contender contender_of(const char *name)
{
    return {name,
            [](const void *input) -> void * {
                return new Peer{{*static_cast<const workload *>(input)}};
            },
            nullptr,
            [](void *peer) { static_cast<Peer *>(peer)->run(); },
            [](void *peer) { return static_cast<Peer *>(peer)->checksum(); },
            [](void *peer) { delete static_cast<Peer *>(peer); }};
}
