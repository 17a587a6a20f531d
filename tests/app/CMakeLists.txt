vela_add_test(input USES Vela::app)
vela_add_test(orbit USES Vela::app)
vela_add_test(app USES Vela::vela)
