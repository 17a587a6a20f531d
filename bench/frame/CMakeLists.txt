foreach(module cglm opengl sdl2 stb)
    vela_find_package(${module})
endforeach()

foreach(shader hand.vert.glsl osg.vert.glsl diffuse.frag.glsl)
    string(MAKE_C_IDENTIFIER ${shader} variable)
    file(READ peers/${shader} ${variable})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS peers/${shader})
endforeach()
configure_file(peers/shaders.hpp.in shaders.hpp @ONLY)
include_directories(${CMAKE_CURRENT_BINARY_DIR})

add_executable(bench_frame feature.c features/crowd.c features/lights.c features/terrain.c
               features/particles.c features/scenes.c features/sprites.c
               report/pictures.c report/profile.c
               main.c queries.c surface.c trees.c vela_player.c workload.c)
target_link_libraries(bench_frame PRIVATE bench_harness Vela::vela PkgConfig::vela_cglm
                      PkgConfig::vela_opengl PkgConfig::vela_sdl2 PkgConfig::vela_stb)

bench_add_peer(frame hand SOURCES peers/hand_player.cpp)
bench_add_peer(frame osg SOURCES peers/osg_player.cpp PACKAGES openscenegraph-osgViewer)
