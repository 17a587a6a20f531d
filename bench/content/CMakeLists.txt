add_executable(bench_content main.c models.c pack.c rescan.c)
target_link_libraries(bench_content PRIVATE bench_harness Vela::import Vela::cook)

bench_add_peer(content assimp SOURCES assimp.c PACKAGES assimp)

add_subdirectory(usd)
