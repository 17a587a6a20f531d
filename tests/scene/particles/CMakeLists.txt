vela_add_test(births THREADED USES Vela::scene)
