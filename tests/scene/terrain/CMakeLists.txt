vela_add_test(ground THREADED USES Vela::scene)
