vela_add_example(play USES Vela::vela)
