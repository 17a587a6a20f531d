foreach(name cameras post sky)
    vela_add_test(${name} USES vela_test_stage)
endforeach()
