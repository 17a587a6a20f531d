vela_add_example(playground USES Vela::vela)
