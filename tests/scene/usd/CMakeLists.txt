foreach(name layers live save)
    vela_add_test(${name} USES test_assets_fixture Vela::scene Vela::cook)
endforeach()
