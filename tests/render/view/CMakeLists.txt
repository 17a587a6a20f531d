foreach(name cameras post sky together)
    vela_add_test(${name} USES vela_test_stage)
endforeach()
