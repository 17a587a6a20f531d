foreach(name diagram safety window)
    vela_add_test(${name} USES test_editor_user)
    set_tests_properties(editor/nodes/${name} PROPERTIES ENVIRONMENT
                         "DBUS_SESSION_BUS_ADDRESS=disabled:;DBUS_SYSTEM_BUS_ADDRESS=disabled:")
endforeach()
