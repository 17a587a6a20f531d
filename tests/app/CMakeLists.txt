vela_add_test(input USES Vela::app)
vela_add_test(orbit USES Vela::app)
vela_add_test(app SOURCES outside_leaks.c USES Vela::vela)
vela_add_test(loading SOURCES outside_leaks.c USES Vela::vela test_assets_fixture)

# SDL would otherwise connect to the desktop of whoever runs the tests.
set_tests_properties(app/app app/loading PROPERTIES ENVIRONMENT
                     "DBUS_SESSION_BUS_ADDRESS=disabled:;DBUS_SYSTEM_BUS_ADDRESS=disabled:")
