#include "bench/core/peer.hpp"

#include <algorithm>
#include <unordered_map>

using Lookups = UuidLookups<std::unordered_map<vela_uuid, uint64_t, UuidHash, UuidEqual>>;

const bench_contender with_std_uuids =
    contender<Lookups, items_input, &Lookups::find, &Lookups::checksum>("std");

static void sort_keys(void *state)
{
    auto *s = static_cast<sorting *>(state);
    std::sort(s->items, s->items + s->count,
              [](const vela_sort_item &a, const vela_sort_item &b) { return a.key < b.key; });
}

const bench_contender with_std_sort = {"std",     sorting_create,   sorting_refill,
                                       sort_keys, sorting_checksum, sorting_destroy};
