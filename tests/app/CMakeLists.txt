vela_add_test(input SOURCES outside_leaks.c USES Vela::app)
vela_link_packages(test_app_input sdl2)
vela_add_test(actions USES Vela::app)
vela_add_test(play SOURCES outside_leaks.c USES Vela::app)
vela_add_test(orbit USES Vela::app)
vela_add_test(app SOURCES outside_leaks.c USES Vela::vela)
vela_add_test(loading SOURCES outside_leaks.c USES Vela::vela test_assets_fixture)
vela_add_test(shipped SOURCES outside_leaks.c USES Vela::app)
target_compile_definitions(test_app_shipped PRIVATE FIRST_PACK="${first_pack}")

# SDL would otherwise connect to the desktop of whoever runs the tests.
set_tests_properties(app/app app/input app/loading app/play app/shipped PROPERTIES ENVIRONMENT
                     "DBUS_SESSION_BUS_ADDRESS=disabled:;DBUS_SYSTEM_BUS_ADDRESS=disabled:")

vela_add_subfolders()
