vela_add_test(character USES Vela::scene)
vela_add_test(crowd THREADED USES Vela::scene)
vela_add_test(queries USES Vela::scene)
vela_add_test(touches USES Vela::scene)
