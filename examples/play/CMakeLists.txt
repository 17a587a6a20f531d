vela_add_example(ball USES Vela::vela)
