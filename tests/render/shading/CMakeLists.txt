vela_add_test(shader USES Vela::render)
foreach(name effect material signature)
    vela_add_test(${name} USES vela_test_stage)
endforeach()
vela_add_test(effect_files USES vela_test_stage test_assets_fixture Vela::cook)
target_include_directories(test_render_shading_signature SYSTEM
    PRIVATE ${Vela_BINARY_DIR}/render/generated/include)
