vela_add_test(queries THREADED USES Vela::scene)
