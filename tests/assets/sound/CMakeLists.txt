add_library(test_assets_tones STATIC tones.c)
target_link_libraries(test_assets_tones PUBLIC test_assets_cooking)
target_link_libraries(test_assets_tones PUBLIC PkgConfig::vela_sndfile)

vela_add_test(import USES test_assets_tones)
