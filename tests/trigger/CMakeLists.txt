set(example ${Vela_SOURCE_DIR}/examples/triggers/assets/vault.trigger)

add_library(test_trigger_support OBJECT random_graph.c world.c)
target_link_libraries(test_trigger_support PUBLIC vela_test_support Vela::trigger)

vela_add_test(graph USES test_trigger_support)
target_compile_definitions(test_trigger_graph PRIVATE EXAMPLE="${example}")

vela_add_test(run SOURCES ../app/outside_leaks.c USES test_trigger_support)
vela_add_triggers(test_trigger_run graphs/endless.trigger graphs/flow.trigger graphs/scene.trigger
                  ${example})
set_tests_properties(trigger/run PROPERTIES ENVIRONMENT
                     "DBUS_SESSION_BUS_ADDRESS=disabled:;DBUS_SYSTEM_BUS_ADDRESS=disabled:")
