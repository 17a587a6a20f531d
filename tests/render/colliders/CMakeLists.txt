vela_add_test(outline USES vela_test_stage)
