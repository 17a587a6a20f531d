cmake_minimum_required(VERSION 3.21)
project(lamplighter LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
    find_package(Vela 0.1 REQUIRED)
    enable_testing()
else() # Vela's own tree builds it too, and keeps it out of the SDK.
    set(options NO_INSTALL)
endif()

vela_add_game(lamplighter ASSETS assets ${options}
    SOURCES src/beacons.c src/bursts.c src/camera.c src/components.c src/effects.c src/ferries.c
            src/game.c src/gloomlings.c src/hero.c src/hero_looks.c src/hud.c src/level.c
            src/main.c src/menu.c src/pickups.c src/picture.c src/settings.c src/widgets.c)
target_include_directories(lamplighter_code PUBLIC src)

add_subdirectory(tests)
