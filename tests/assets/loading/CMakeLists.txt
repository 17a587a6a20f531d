add_library(test_assets_notes STATIC notes.c)
target_link_libraries(test_assets_notes PUBLIC test_assets_fixture)

vela_add_test(request THREADED USES test_assets_notes)
vela_add_test(reload THREADED USES test_assets_notes)
