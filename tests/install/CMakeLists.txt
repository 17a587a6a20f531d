# The script "check" builds these outside the tree. This target only lets clang-tidy read them.
add_library(install_game OBJECT EXCLUDE_FROM_ALL game/game.c game/server.c game/shipped.c game/tool.c
            game/scripted.c game/triggered.c)
target_link_libraries(install_game PRIVATE Vela::vela)
