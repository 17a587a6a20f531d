set(graphs ${Vela_SOURCE_DIR}/tests/trigger/graphs)

vela_add_test(compare USES vela_script_test_support test_trigger_support ${CMAKE_DL_LIBS})
# It compiles exported C as it runs, and loads that against its own symbols.
set_target_properties(test_script_trigger_compare PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(test_script_trigger_compare PRIVATE
    GRAPHS="${graphs}" COMPILER="${CMAKE_C_COMPILER}" INCLUDE="${Vela_SOURCE_DIR}/include")

vela_add_test(asset USES vela_script_test_support)
set_tests_properties(script/trigger/asset PROPERTIES ENVIRONMENT
                     "DBUS_SESSION_BUS_ADDRESS=disabled:;DBUS_SYSTEM_BUS_ADDRESS=disabled:")
