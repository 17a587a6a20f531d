add_executable(bench_core main.c inputs.c vela_components.c vela_graphs.c vela_kernels.c vela_scene.c)
target_link_libraries(bench_core PRIVATE bench_harness Vela::scene Vela::render)
# The loops here are a user's own, so they are compiled as the peers' are.
target_compile_options(bench_core PRIVATE -march=${BENCH_PEER_PROCESSOR})

bench_add_peer(core entt HEADER entt/entity/registry.hpp SOURCES entt_components.cpp entt_scene.cpp)
bench_add_peer(core boost HEADER boost/graph/compressed_sparse_row_graph.hpp SOURCES boost.cpp)
bench_add_peer(core absl PACKAGES absl_flat_hash_map SOURCES absl.cpp)
bench_add_peer(core osg PACKAGES openscenegraph-osg SOURCES osg.cpp)
bench_add_peer(core plain SOURCES hand.c std.cpp)
