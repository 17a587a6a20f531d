include(${Vela_SOURCE_DIR}/cmake/Triggers.cmake)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS builtin.kinds)
file(READ builtin.kinds kinds HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" kinds "${kinds}")
file(CONFIGURE OUTPUT builtin_kinds.c CONTENT "const char vela_trigger_builtin_kinds[] = \"@kinds@\";\n"
     @ONLY)

vela_add_layer(trigger
    SOURCES ${CMAKE_CURRENT_BINARY_DIR}/builtin_kinds.c
            export/c.c export/export.c export/expression.c export/javascript.c export/spell.c
            export/statement.c
            graph/graph.c graph/show.c graph/kinds.c graph/literal.c graph/read.c graph/wires.c
            graph/write.c
            run/builtins.c run/messages.c run/triggers.c
    USES app)
