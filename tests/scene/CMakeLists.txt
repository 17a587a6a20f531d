vela_add_test(propagate THREADED USES Vela::scene)
vela_add_test(system THREADED USES Vela::scene)
vela_add_test(smoothing THREADED USES Vela::scene)
foreach(name node visibility world_kernel)
    vela_add_test(${name} USES Vela::scene)
endforeach()
vela_add_test(instance THREADED USES test_assets_notes Vela::scene)

vela_add_subfolders()
