include(${Vela_SOURCE_DIR}/cmake/Game.cmake)

vela_add_layer(app
    SOURCES app.c arguments.c default_camera.c fixed_steps.c frame.c gamepads.c input.c orbit.c
            saves.c window.c
    USES render
    PACKAGES sdl2 libuv)
vela_add_subfolders()

vela_add_layer(vela SOURCES with_importers.c USES app import cook)
