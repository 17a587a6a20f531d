# vela_add_triggers(TARGET FILE...)
#
# Exports trigger graphs to C as part of the build, and compiles them into TARGET. "door.trigger"
# defines `const vela_trigger_program door_trigger`.
function(vela_add_triggers target)
    foreach(file ${ARGN})
        get_filename_component(path ${file} ABSOLUTE)
        get_filename_component(name ${file} NAME_WE)
        set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_${name}_trigger.c)
        add_custom_command(OUTPUT ${source}
            COMMAND Vela::cli trigger ${path} -o ${source} --depfile ${source}.d
            DEPENDS ${path} Vela::cli
            DEPFILE ${source}.d
            COMMENT "Exporting ${file}" VERBATIM)
        # A fused multiply and add rounds otherwise than the graph's script does.
        set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
        target_sources(${target} PRIVATE ${source})
    endforeach()
    target_link_libraries(${target} PRIVATE Vela::trigger)
endfunction()
