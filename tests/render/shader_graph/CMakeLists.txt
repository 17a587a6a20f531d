vela_add_test(edit USES test_assets_fixture Vela::render)
