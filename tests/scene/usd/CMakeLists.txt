foreach(name layers live parts save tree)
    vela_add_test(${name} USES test_assets_fixture Vela::scene Vela::cook)
endforeach()

# Run by tools/check-usd-scenes.
add_executable(usd_witness witness.c)
target_link_libraries(usd_witness PRIVATE vela_test_support Vela::scene Vela::import)
