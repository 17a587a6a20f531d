cmake_minimum_required(VERSION 3.21)
project(NEW_GAME LANGUAGES C)

find_package(Vela 0.1 REQUIRED)

# build/NEW_GAME reads the assets where they are, and reloads them as they change.
# `cmake --install build --prefix dist` gives the program and the pack to ship.
vela_add_game(NEW_GAME SOURCES main.c ASSETS assets)

enable_testing()
add_test(NAME win
         COMMAND NEW_GAME_shipped --headless --replay ${CMAKE_CURRENT_SOURCE_DIR}/win.input)
set_tests_properties(win PROPERTIES PASS_REGULAR_EXPRESSION "Won in")
