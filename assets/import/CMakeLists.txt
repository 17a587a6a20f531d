set(codecs image/codecs.c image/hdr.c image/jpeg.c image/png.c image/tga.c)

vela_add_layer(import
    SOURCES defaults.c ${codecs} image/image.c image/png_writer.c
            gltf/accessors.c gltf/animations.c gltf/buffers.c gltf/draco.cpp gltf/fields.c
            gltf/gltf.c gltf/materials.c gltf/meshes.c gltf/nodes.c gltf/scenes.c gltf/uri.c
            json/json.c json/number.cpp
    USES assets
    PACKAGES draco libjpeg libuv spng stb yajl
    SYSTEM meshoptimizer stdc++)
