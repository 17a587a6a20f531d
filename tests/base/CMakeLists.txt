foreach(name containers error math motion sort uuid)
    vela_add_test(${name} USES Vela::base)
endforeach()
