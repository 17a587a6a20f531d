# Each contender is a program of its own, so that its peak memory is its own too.
add_executable(bench_usd_vela vela.c)
target_link_libraries(bench_usd_vela PRIVATE bench_harness Vela::assets)

target_sources(bench_content PRIVATE rows.c)
add_dependencies(bench_content bench_usd_vela)
target_compile_definitions(bench_content PRIVATE BENCH_USD_VELA="$<TARGET_FILE:bench_usd_vela>")

# OpenUSD is 1.5 GB, so nothing installs it.
set(BENCH_OPENUSD "" CACHE PATH "A conda environment that has conda-forge's openusd")
if(NOT BENCH_OPENUSD)
    message(STATUS "The benchmark peer openusd is missing")
    return()
endif()
file(GLOB python RELATIVE ${BENCH_OPENUSD}/include ${BENCH_OPENUSD}/include/python3*)
add_executable(bench_usd_openusd openusd.cpp)
set_target_properties(bench_usd_openusd PROPERTIES CXX_STANDARD 17)
target_compile_options(bench_usd_openusd PRIVATE -w)
target_include_directories(bench_usd_openusd SYSTEM PRIVATE ${BENCH_OPENUSD}/include
                                                            ${BENCH_OPENUSD}/include/${python})
target_link_directories(bench_usd_openusd PRIVATE ${BENCH_OPENUSD}/lib)
target_link_libraries(bench_usd_openusd PRIVATE bench_harness usd_usdGeom usd_usd usd_sdf usd_work
                                                usd_tf usd_gf usd_vt usd_python tbb ${python})
add_dependencies(bench_content bench_usd_openusd)
target_compile_definitions(bench_content
    PRIVATE BENCH_USD_OPENUSD="$<TARGET_FILE:bench_usd_openusd>")
