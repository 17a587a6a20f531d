vela_add_test(play THREADED USES Vela::scene)
vela_add_test(prefab USES test_assets_notes Vela::scene)
