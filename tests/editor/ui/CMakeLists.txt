add_library(test_editor_user OBJECT user.c ../../app/outside_leaks.c)
target_link_libraries(test_editor_user PUBLIC test_assets_fixture vela_test_support Vela::editor)

foreach(name browser handles overlay panels questions viewport window)
    vela_add_test(${name} USES test_editor_user)
    set_tests_properties(editor/ui/${name} PROPERTIES ENVIRONMENT
                         "DBUS_SESSION_BUS_ADDRESS=disabled:;DBUS_SYSTEM_BUS_ADDRESS=disabled:")
endforeach()
