vela_add_test(character USES Vela::scene)
