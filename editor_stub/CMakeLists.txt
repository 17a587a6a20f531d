# The overlay and the editor are built where Dear ImGui and Fontconfig are found.
pkg_check_modules(vela_imgui QUIET IMPORTED_TARGET GLOBAL imgui)
pkg_check_modules(vela_fontconfig QUIET IMPORTED_TARGET GLOBAL fontconfig)
if(NOT vela_imgui_FOUND OR NOT vela_fontconfig_FOUND)
    message(STATUS "Vela::overlay and the editor are left out: they need Dear ImGui and Fontconfig")
    return()
endif()

vela_add_layer(overlay
    SOURCES gui/context.cpp gui/ideographs.cpp gui/input.cpp gui/paint.cpp gui/widgets.cpp
            panels/editing.c panels/fields.c panels/hierarchy.c panels/inspector.c panels/outline.c
            panels/overlay.c panels/selection.c panels/statistics.c
    USES app
    PACKAGES fontconfig imgui)

vela_add_layer(editor
    SOURCES shell/editor.c shell/layered_editing.c shell/layers.c
            shell/layout.c shell/log.c shell/menus.c shell/questions.c
    USES overlay vela cook
    PACKAGES libuv)

vela_add_subfolders()
