set(codecs image/codecs.c image/hdr.c image/jpeg.c image/png.c image/tga.c)

vela_add_layer(import
    SOURCES defaults.c raw.c sky.c sound.c ${codecs} image/image.c child/child.c child/locate.c
            gltf/accessors.c gltf/animations.c gltf/buffers.c gltf/draco.cpp gltf/extras.c gltf/fields.c
            gltf/gltf.c gltf/levels.c gltf/materials.c gltf/meshes.c gltf/nodes.c gltf/relink.c gltf/scenes.c
            gltf/uri.c json/json.c json/number.cpp
    USES assets
    PACKAGES draco libjpeg libuv sndfile spng yajl
    SYSTEM meshoptimizer stdc++)

# The child process that reads FBX and OBJ. It has a folder to itself, which goes on the library
# path of whatever links Vela::import: that is how child/locate.c finds it.
add_executable(vela_convert ${codecs}
    converter/clips.c converter/files.c converter/glb.c converter/main.c converter/materials.c
    converter/meshes.c converter/nodes.c converter/obj.c converter/parent.c converter/pictures.c
    converter/skins.c)
add_executable(Vela::convert ALIAS vela_convert)
set_target_properties(vela_convert PROPERTIES
    OUTPUT_NAME vela-convert EXPORT_NAME convert
    RUNTIME_OUTPUT_DIRECTORY ${Vela_BINARY_DIR}/libexec)
vela_find_package(assimp)
vela_find_package(libutf8proc)
target_include_directories(vela_convert PRIVATE ${Vela_SOURCE_DIR})
target_link_libraries(vela_convert PRIVATE Vela::base meshoptimizer
    PkgConfig::vela_assimp PkgConfig::vela_libjpeg PkgConfig::vela_libutf8proc PkgConfig::vela_spng)
install(TARGETS vela_convert EXPORT VelaTargets DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/vela)

add_dependencies(vela_import vela_convert)
target_link_directories(vela_import INTERFACE
    $<BUILD_INTERFACE:$<TARGET_FILE_DIR:vela_convert>>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBEXECDIR}/vela>)
file(RELATIVE_PATH to_converter ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/vela)
set_source_files_properties(child/locate.c PROPERTIES
    COMPILE_DEFINITIONS VELA_BIN_TO_CONVERTER="${to_converter}")
