vela_add_layer(cook
    SOURCES assemble.c cook.c file.c needs.c waves.c
            content/content.c content/shelf.c
            output/cache.c output/compress.c output/pack_writer.c
            texture/bc7.c texture/blocks.c texture/mipmaps.c texture/texture.c texture/use.c
    USES assets
    PACKAGES libuv libzstd stb)

# Fusing a multiply and an add rounds differently, and cooked bytes must not depend on the machine.
target_compile_options(vela_cook PRIVATE -ffp-contract=off)
