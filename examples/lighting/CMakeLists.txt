foreach(name lights materials)
    vela_add_example(${name} USES Vela::vela)
endforeach()
