add_library(test_assets_cooking STATIC cooking.c)
target_link_libraries(test_assets_cooking PUBLIC test_assets_models Vela::cook)

vela_add_test(cache THREADED USES test_assets_cooking)
vela_add_test(content USES test_assets_cooking)
vela_add_test(pack USES test_assets_cooking Vela::scene)
vela_add_test(texture THREADED USES test_assets_cooking)
target_compile_definitions(test_assets_cook_content PRIVATE FIRST_PACK="${first_pack}")
