add_library(test_assets_fixture STATIC fixture.c)
target_link_libraries(test_assets_fixture PUBLIC vela_test_support Vela::import)

foreach(name bounds load run_time shapes)
    vela_add_test(${name} USES test_assets_fixture)
endforeach()

vela_add_subfolders()
