add_executable(bench_content main.c models.c pack.c rescan.c spawn.c)
target_link_libraries(bench_content PRIVATE bench_harness Vela::import Vela::cook Vela::scene)

bench_add_peer(content assimp SOURCES assimp.c PACKAGES assimp)
bench_add_peer(content entt HEADER entt/entity/registry.hpp SOURCES entt.cpp)

add_subdirectory(usd)
