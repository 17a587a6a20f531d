add_executable(bench_sound main.c)
target_link_libraries(bench_sound PRIVATE bench_harness Vela::app PkgConfig::vela_SDL2_mixer)
