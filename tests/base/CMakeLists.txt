foreach(name containers error math sort uuid)
    vela_add_test(${name} USES Vela::base)
endforeach()
