vela_add_example(campfire USES Vela::vela)
