add_library(test_assets_models STATIC draco_encoder.cpp models.c)
target_link_libraries(test_assets_models PUBLIC test_assets_fixture PkgConfig::vela_draco)

vela_add_test(codecs USES test_assets_fixture PkgConfig::vela_spng PkgConfig::vela_stb)
vela_add_test(gltf_faults USES test_assets_models)
vela_add_test(gltf_geometry USES test_assets_models)
vela_add_test(gltf_scene USES test_assets_models)
vela_add_test(image THREADED USES test_assets_models PkgConfig::vela_stb)
