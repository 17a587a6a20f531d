# The overlay and the editor are built where Dear ImGui is found.
pkg_check_modules(vela_imgui QUIET IMPORTED_TARGET GLOBAL imgui)
if(NOT vela_imgui_FOUND)
    message(STATUS "Vela::overlay and the editor are left out: they need Dear ImGui")
    return()
endif()

vela_add_layer(overlay
    SOURCES gui/context.cpp gui/input.cpp gui/paint.cpp gui/widgets.cpp
            panels/statistics.c
    USES app
    PACKAGES imgui)

vela_add_layer(editor SOURCES shell/layout.c USES overlay vela trigger)

vela_add_subfolders()
