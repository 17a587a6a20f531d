vela_find_package(egl)

add_library(vela_test_stage STATIC stage.c undefined.c)
target_link_libraries(vela_test_stage PUBLIC vela_test_support Vela::render PkgConfig::vela_egl)

vela_add_test(cull USES Vela::render)
vela_add_test(ranges USES Vela::render)
vela_add_test(executors USES Vela::render test_assets_fixture)

# These draw pictures.
foreach(name content frame view)
    vela_add_test(${name} USES vela_test_stage)
endforeach()
vela_add_test(bake THREADED USES vela_test_stage test_assets_fixture)
vela_add_test(blocks USES vela_test_stage Vela::cook)
vela_add_test(reload USES vela_test_stage test_assets_fixture)
vela_add_test(twins USES vela_test_stage test_assets_fixture)

vela_add_subfolders()
