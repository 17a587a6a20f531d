vela_add_test(cameras USES vela_test_stage)
