vela_find_package(egl)

add_library(vela_test_stage STATIC stage.c undefined.c)
target_link_libraries(vela_test_stage PUBLIC vela_test_support Vela::render PkgConfig::vela_egl)

foreach(name cull plan ranges shader)
    vela_add_test(${name} USES Vela::render)
endforeach()
vela_add_test(queues THREADED USES vela_test_stage)
vela_add_test(executors USES Vela::render test_assets_fixture)

# These draw pictures.
foreach(name frame material pass_programs pipeline view)
    vela_add_test(${name} USES vela_test_stage)
endforeach()
vela_add_test(content USES vela_test_stage)
vela_add_test(bake THREADED USES vela_test_stage test_assets_fixture)
vela_add_test(blocks USES vela_test_stage Vela::cook)
vela_add_test(effect USES vela_test_stage)
vela_add_test(effect_files USES vela_test_stage test_assets_fixture Vela::cook)
vela_add_test(reload USES vela_test_stage test_assets_fixture)
vela_add_test(signature USES vela_test_stage)
target_include_directories(test_render_signature SYSTEM
    PRIVATE ${Vela_BINARY_DIR}/render/generated/include)

vela_add_subfolders()
