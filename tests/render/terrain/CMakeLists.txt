vela_add_test(chunks USES vela_test_stage)
