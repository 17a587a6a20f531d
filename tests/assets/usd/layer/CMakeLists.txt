add_library(test_usd_layers STATIC layers.c)
target_link_libraries(test_usd_layers PUBLIC test_assets_fixture)

foreach(name edit file number read write)
    vela_add_test(${name} USES test_usd_layers)
endforeach()
