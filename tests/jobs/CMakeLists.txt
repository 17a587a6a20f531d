vela_add_test(parallel_for THREADED USES Vela::jobs)
