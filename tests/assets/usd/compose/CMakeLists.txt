add_library(test_usd_stages STATIC stages.c)
target_link_libraries(test_usd_stages PUBLIC vela_test_support Vela::assets)

foreach(name edit faults rules update values)
    vela_add_test(${name} USES test_usd_stages)
endforeach()
