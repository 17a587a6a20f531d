# Vela::script is built where JavaScriptCore and esbuild are found.
pkg_check_modules(vela_javascriptcoregtk-4.1 QUIET IMPORTED_TARGET GLOBAL javascriptcoregtk-4.1)
find_program(VELA_ESBUILD esbuild)
if(NOT vela_javascriptcoregtk-4.1_FOUND OR NOT VELA_ESBUILD)
    message(STATUS "Vela::script is left out: it needs JavaScriptCore 4.1 and esbuild")
    return()
endif()

include(CheckFunctionExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::vela_javascriptcoregtk-4.1)
check_function_exists(JSContextGroupSetExecutionTimeLimit VELA_HAS_SCRIPT_TIME_LIMIT)
check_function_exists(_ZN3JSC2VM15drainMicrotasksEv VELA_HAS_SCRIPT_MICROTASKS)
unset(CMAKE_REQUIRED_LIBRARIES)
if(NOT VELA_HAS_SCRIPT_TIME_LIMIT OR NOT VELA_HAS_SCRIPT_MICROTASKS)
    message(WARNING "Vela::script is left out: this JavaScriptCore cannot stop an endless loop")
    return()
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR})
set(package ${CMAKE_CURRENT_SOURCE_DIR}/package)
set(embed -P ${Vela_SOURCE_DIR}/cmake/Embed.cmake)
file(GLOB_RECURSE package_files CONFIGURE_DEPENDS package/*.ts package/*.tsx)
add_custom_command(OUTPUT ${generated}/runtime.c ${generated}/package.c
    COMMAND ${VELA_ESBUILD} ${package}/runtime/main.ts --bundle --format=iife --target=es2022
            --log-level=warning --outfile=${generated}/runtime.js
    COMMAND ${CMAKE_COMMAND} -DNAME=runtime -DBASE=${generated} -DFILES=${generated}/runtime.js
            ${embed}
    COMMAND ${CMAKE_COMMAND} -DNAME=package -DBASE=${package} "-DFILES=${package_files}" ${embed}
    DEPENDS ${package_files} ${Vela_SOURCE_DIR}/cmake/Embed.cmake
    COMMENT "Embedding the TypeScript package" VERBATIM)

vela_add_layer(script
    SOURCES ${generated}/runtime.c ${generated}/package.c type.c with_importer.c
            bindings/animation.c bindings/assets.c bindings/attachments.c bindings/components.c
            bindings/bindings.c bindings/input.c bindings/nodes.c bindings/runtime.c
            bindings/queries.c bindings/render.c bindings/sound.c bindings/space.c
            bindings/app.c bindings/collision.c bindings/particles.c
            bundle/esbuild.c bundle/files.c bundle/importer.c bundle/inputs.c
            host/calls.c host/engine.c host/frame.c host/messages.c host/modules.c host/scripts.c
            host/views.c
    USES app
    PACKAGES javascriptcoregtk-4.1 libuv yajl)

vela_add_subfolders()
