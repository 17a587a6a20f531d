foreach(name cameras post sky)
    vela_add_example(${name} USES Vela::vela)
endforeach()
