vela_add_layer(import
    SOURCES defaults.c image.c png_writer.c
    USES assets
    PACKAGES libuv stb)
