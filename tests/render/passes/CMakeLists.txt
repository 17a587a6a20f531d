vela_add_test(plan USES Vela::render)
vela_add_test(queues THREADED USES vela_test_stage)
vela_add_test(pass_programs USES vela_test_stage)
vela_add_test(pipeline USES vela_test_stage)
