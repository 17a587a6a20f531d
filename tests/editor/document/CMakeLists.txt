foreach(name edits project safety)
    vela_add_test(${name} USES test_assets_fixture Vela::editor)
endforeach()
vela_add_test(tasks THREADED USES test_assets_fixture Vela::editor)
