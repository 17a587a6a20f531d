add_library(test_assets_models STATIC draco_encoder.cpp models.c)
target_link_libraries(test_assets_models PUBLIC test_assets_fixture PkgConfig::vela_stb PkgConfig::vela_draco)

vela_add_test(codecs USES test_assets_fixture PkgConfig::vela_spng PkgConfig::vela_stb)
vela_add_test(gltf_faults USES test_assets_models)
vela_add_test(gltf_geometry USES test_assets_models)
vela_add_test(gltf_scene USES test_assets_models)
vela_add_test(image THREADED USES test_assets_models PkgConfig::vela_stb)
vela_add_test(fbx SOURCES fbx.c USES test_assets_models)
vela_add_test(obj USES test_assets_models)
vela_add_test(raw USES test_assets_fixture)
vela_add_test(sky USES test_assets_cooking)

add_executable(test_faulty_child faulty_child.c)
target_include_directories(test_faulty_child PRIVATE ${Vela_SOURCE_DIR})
vela_add_test(child THREADED USES test_assets_models)
add_dependencies(test_assets_import_child test_faulty_child)
target_compile_definitions(test_assets_import_child
                           PRIVATE FAULTY_CHILD="$<TARGET_FILE:test_faulty_child>")
