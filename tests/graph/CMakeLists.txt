vela_add_test(model SOURCES model.c model_check.c USES Vela::graph)
foreach(name algorithm component edits graphviz misuse path query)
    vela_add_test(${name} USES Vela::graph)
endforeach()
