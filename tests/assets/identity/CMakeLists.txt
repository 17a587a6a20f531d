add_library(test_assets_project STATIC project.c)
target_link_libraries(test_assets_project PUBLIC test_assets_fixture Vela::cook)

foreach(name edit listings lookup scan sidecar survival)
    vela_add_test(${name} USES test_assets_project)
endforeach()
vela_add_test(relink USES test_assets_project test_assets_models)
vela_add_test(threads THREADED USES test_assets_project)
