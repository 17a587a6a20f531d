foreach(name api app collision life native particles sound)
    vela_add_test(${name} USES vela_script_test_support)
endforeach()
