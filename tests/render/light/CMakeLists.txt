foreach(name clusters deferred fog furnace)
    vela_add_test(${name} USES vela_test_stage)
endforeach()
vela_add_test(layers USES vela_test_stage test_assets_fixture Vela::cook)
