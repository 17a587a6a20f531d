find_file(VELA_FONT DejaVuSans.ttf
    PATHS /usr/share/fonts /usr/local/share/fonts
    PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF
    DOC "The font that is built in, for text that names no other")
if(NOT VELA_FONT)
    message(FATAL_ERROR "Vela needs DejaVuSans.ttf, or another font given as -DVELA_FONT=FILE. "
                        "On Debian, './dev build' installs everything in tools/packages.txt.")
endif()
set_source_files_properties(text/builtin_font.c TARGET_DIRECTORY vela_render PROPERTIES
    COMPILE_DEFINITIONS "VELA_FONT=\"${VELA_FONT}\"" OBJECT_DEPENDS ${VELA_FONT}
    COMPILE_OPTIONS -fno-lto)

vela_extend_layer(render
    SOURCES flat.c quads.c ../gl/quads.c
            canvas/canvas.c canvas/debug_draw.c canvas/shapes.c canvas/statistics.c canvas/text.c
            image/atlas_file.c image/image.c image/pack.c image/shelves.c
            scene/components.c scene/lights.c scene/sprites.c
            text/builtin_font.c text/fonts.c text/glyphs.c text/kerning.c text/layout.c
    PACKAGES freetype2 libutf8proc)
