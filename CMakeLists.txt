cmake_minimum_required(VERSION 3.21)
project(Vela VERSION 0.1.0 DESCRIPTION "A graph-based, data-oriented engine SDK" LANGUAGES C CXX)

option(VELA_TESTS "Build the tests" OFF)
option(VELA_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(VELA_BENCHMARKS "Build the benchmarks" OFF)
option(VELA_WERROR "Treat warnings as errors" OFF)
set(VELA_SANITIZE "" CACHE STRING "A list for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Packages.cmake)
include(cmake/Layers.cmake)

# Sources that the build writes, which clang-tidy needs without the rest.
add_custom_target(vela_generated)

foreach(folder base graph jobs assets scene render app trigger script editor_stub cli)
    add_subdirectory(${folder})
endforeach()

if(VELA_TESTS)
    enable_testing()
endif()
if(VELA_EXAMPLES)
    add_subdirectory(examples)
endif()
if(VELA_BENCHMARKS)
    add_subdirectory(bench)
endif()
if(VELA_TESTS)
    add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
