vela_add_test(input USES Vela::app)
vela_add_test(orbit USES Vela::app)
vela_add_test(app SOURCES outside_leaks.c USES Vela::vela)

# SDL would otherwise connect to the desktop of whoever runs the tests.
set_tests_properties(app/app PROPERTIES ENVIRONMENT
                     "DBUS_SESSION_BUS_ADDRESS=disabled:;DBUS_SYSTEM_BUS_ADDRESS=disabled:")
