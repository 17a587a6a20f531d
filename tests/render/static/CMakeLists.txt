vela_add_test(batching USES vela_test_stage)
