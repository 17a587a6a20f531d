foreach(name casters traced sparing stages survey)
    vela_add_test(${name} USES vela_test_stage test_assets_fixture)
endforeach()
