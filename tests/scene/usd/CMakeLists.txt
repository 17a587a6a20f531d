foreach(name layers live save tree)
    vela_add_test(${name} USES test_assets_fixture Vela::scene Vela::cook)
endforeach()
