vela_add_example(vault USES Vela::vela)
vela_add_triggers(example_vault assets/vault.trigger)
