# Each suite is a program, bench_SUITE, in a folder of its own.

add_subdirectory(harness)
foreach(suite core jobs frame content script editor sound collision)
    add_subdirectory(${suite})
endforeach()
