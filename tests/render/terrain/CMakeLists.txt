vela_add_test(chunks USES vela_test_stage)
vela_add_test(files USES vela_test_stage test_assets_fixture Vela::cook PkgConfig::vela_spng)
