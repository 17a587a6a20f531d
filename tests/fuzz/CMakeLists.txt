add_library(test_fuzz_targets STATIC files.c mutate.c session.c
    targets/assets.c targets/glb.c targets/identity.c targets/input.c
    targets/move.c targets/pack.c targets/render.c targets/save.c
    targets/table.c targets/trigger.c targets/usd.c)
target_include_directories(test_fuzz_targets PUBLIC ${Vela_SOURCE_DIR})
target_link_libraries(test_fuzz_targets PUBLIC Vela::cook Vela::import Vela::trigger)
if(TARGET vela_editor)
    target_sources(test_fuzz_targets PRIVATE targets/journal.c)
    target_link_libraries(test_fuzz_targets PUBLIC Vela::editor)
    target_compile_definitions(test_fuzz_targets PRIVATE FUZZ_HAS_EDITOR)
endif()

vela_add_test(mutants USES test_fuzz_targets)
target_compile_definitions(test_fuzz_mutants PRIVATE SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

# It links only with Clang, as `./dev fuzz` builds it.
add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer.c)
target_link_libraries(fuzzer PRIVATE test_fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
