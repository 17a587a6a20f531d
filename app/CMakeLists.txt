include(${Vela_SOURCE_DIR}/cmake/Game.cmake)
include(${Vela_SOURCE_DIR}/cmake/Notices.cmake)
vela_write_notices(${Vela_BINARY_DIR}/NOTICES.txt)

vela_add_layer(app
    SOURCES app.c arguments.c default_camera.c fixed_steps.c frame.c orbit.c saves.c window.c
    USES render
    PACKAGES sdl2 libuv)
vela_add_subfolders()

vela_add_layer(vela SOURCES with_importers.c USES app import cook)
