add_executable(bench_collision main.c vela.c)
target_link_libraries(bench_collision PRIVATE bench_harness Vela::scene)

bench_add_peer(collision bullet PACKAGES bullet SOURCES bullet.cpp)
