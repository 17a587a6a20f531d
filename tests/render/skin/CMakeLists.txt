vela_add_test(skin USES vela_test_stage)
