vela_find_package(freetype2)
find_file(VELA_TEST_CHINESE_FONT wqy-microhei.ttc PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/wqy wqy-microhei wenquanyi/wqy-microhei)

vela_add_test(canvas USES vela_test_stage)
vela_add_test(sprites THREADED USES vela_test_stage)
vela_add_test(atlas USES vela_test_stage test_assets_fixture Vela::cook)
vela_add_test(text USES vela_test_stage test_assets_fixture Vela::cook PkgConfig::vela_freetype2)
target_compile_definitions(test_render_flat_text PRIVATE FONT="${VELA_FONT}"
                           CHINESE_FONT="${VELA_TEST_CHINESE_FONT}")
