# The script "check" builds these outside the tree. This target only lets clang-tidy read them.
add_library(install_game OBJECT EXCLUDE_FROM_ALL game/game.c game/server.c game/shipped.c game/tool.c
            game/scripted.c game/triggered.c)
target_link_libraries(install_game PRIVATE Vela::vela)

# Lamplighter brings its own tests, which know nothing of sanitizers.
if(VELA_SANITIZE AND TARGET lamplighter_shipped)
    target_sources(lamplighter_shipped PRIVATE ${Vela_SOURCE_DIR}/tests/app/outside_leaks.c)
endif()
