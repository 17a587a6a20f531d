vela_add_layer(app
    SOURCES app.c default_camera.c frame.c gamepads.c input.c orbit.c window.c
    USES render
    PACKAGES sdl2 libuv)
vela_add_subfolders()

vela_add_layer(vela SOURCES with_importers.c USES app import cook)
