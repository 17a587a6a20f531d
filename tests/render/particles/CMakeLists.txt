foreach(name looks motion)
    vela_add_test(${name} USES vela_test_stage)
endforeach()
