# vela_add_assets(NAME FOLDER folder PACK file [KEEP extension...])
#
# Makes a target that cooks a folder into a pack in every build. A cook with nothing changed reads
# no source and leaves the pack alone, and it notices new and removed files, which a list would not.
function(vela_add_assets name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;PACK" "KEEP")
    if(NOT arg_FOLDER OR NOT arg_PACK OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Usage: vela_add_assets(NAME FOLDER folder PACK file [KEEP extension...])")
    endif()
    get_filename_component(folder "${arg_FOLDER}" ABSOLUTE)
    get_filename_component(pack "${arg_PACK}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_filename_component(pack_folder "${pack}" DIRECTORY)
    if(NOT IS_DIRECTORY "${folder}")
        message(FATAL_ERROR "The assets of ${name} should be in ${folder}, which is no folder.")
    endif()
    set(keep "")
    if(arg_KEEP)
        list(JOIN arg_KEEP " " extensions)
        set(keep --keep "${extensions}")
    endif()
    add_custom_target(${name} ALL
        COMMAND ${CMAKE_COMMAND} -E make_directory "${pack_folder}"
        COMMAND Vela::cli cook "${folder}" -o "${pack}" ${keep}
                --cache "${CMAKE_CURRENT_BINARY_DIR}/.vela-cache"
        BYPRODUCTS "${pack}"
        COMMENT "Cooking ${arg_FOLDER}" VERBATIM)
endfunction()

# vela_add_game(NAME SOURCES file... ASSETS folder [KEEP extension...] [NO_INSTALL])
#
# Compiles the sources once, as NAME_code, and links them twice. NAME reads the folder and reloads
# it. NAME_shipped, the program shipped/NAME, reads the pack that NAME_pack cooks beside it.
function(vela_add_game name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "NO_INSTALL" "ASSETS" "SOURCES;KEEP")
    if(NOT arg_SOURCES OR NOT arg_ASSETS OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Usage: vela_add_game(NAME SOURCES file... ASSETS folder "
                            "[KEEP extension...] [NO_INSTALL])")
    endif()
    add_library(${name}_code OBJECT ${arg_SOURCES})
    target_link_libraries(${name}_code PUBLIC Vela::app)
    # A fused multiply and add rounds otherwise, and a replay would then depend on the compiler.
    target_compile_options(${name}_code PRIVATE -ffp-contract=off)

    get_filename_component(assets "${arg_ASSETS}" ABSOLUTE)
    vela_link_game(${name} ${name}_code "${assets}" false vela_app_create)
    target_link_libraries(${name} PRIVATE Vela::vela)
    set_target_properties(${name} PROPERTIES VELA_ASSETS "${assets}")

    set(shipped "${CMAKE_CURRENT_BINARY_DIR}/shipped")
    vela_link_game(${name}_shipped ${name}_code ${name}.pack true vela_app_create_bare)
    set_target_properties(${name}_shipped PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY "$<1:${shipped}>")
    vela_add_assets(${name}_pack FOLDER "${arg_ASSETS}" PACK "${shipped}/${name}.pack"
                    KEEP ${arg_KEEP})
    add_dependencies(${name}_shipped ${name}_pack)

    if(NOT arg_NO_INSTALL)
        install(TARGETS ${name}_shipped DESTINATION . COMPONENT ${name})
        get_property(notices GLOBAL PROPERTY VELA_NOTICES)
        install(FILES "${shipped}/${name}.pack" "${notices}" DESTINATION . COMPONENT ${name})
    endif()
endfunction()

# vela_add_game_tool(NAME GAME game SOURCES file...)
#
# Makes a program with a main of its own, such as a test or a bot, that has the game's code and
# reads its folder of assets.
function(vela_add_game_tool name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "GAME" "SOURCES")
    if(NOT arg_SOURCES OR NOT TARGET "${arg_GAME}_code" OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Usage, after vela_add_game(game ...): "
                            "vela_add_game_tool(NAME GAME game SOURCES file...)")
    endif()
    # From an archive the linker takes only the files that are needed, and so not the game's main.
    add_library(${name}_game STATIC)
    target_link_libraries(${name}_game PUBLIC ${arg_GAME}_code)
    get_target_property(assets ${arg_GAME} VELA_ASSETS)
    vela_link_game(${name} ${name}_game "${assets}" false vela_app_create)
    target_sources(${name} PRIVATE ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE Vela::vela)
endfunction()

# Links a game's code with a definition of vela_game_create.
function(vela_link_game target code assets is_shipped create)
    string(REGEX REPLACE "([\\\"?])" "\\\\\\1" assets "${assets}")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Game.c.in" ${target}_create.c @ONLY)
    add_executable(${target} "${CMAKE_CURRENT_BINARY_DIR}/${target}_create.c")
    target_link_libraries(${target} PRIVATE ${code})
endfunction()
