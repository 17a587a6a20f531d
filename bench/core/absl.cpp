#include "bench/core/peer.hpp"

#include <absl/container/flat_hash_map.h>

using Lookups = UuidLookups<absl::flat_hash_map<vela_uuid, uint64_t, UuidHash, UuidEqual>>;

const bench_contender with_absl_uuids =
    contender<Lookups, items_input, &Lookups::find, &Lookups::checksum>("absl");
