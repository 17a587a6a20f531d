vela_add_example(beehive USES Vela::vela)
