# Writes NOTICES.txt, for what every game holds of other people's work (docs/licences.md). It is
# read from the packages that this build embeds, so that it cannot fall behind them.
function(vela_write_notices file)
    set(all "This software is based in part on the work of the FreeType Team (https://freetype.org).\n")
    foreach(source doc/fonts-dejavu-core/copyright doc/libcglm-dev/copyright doc/libxxhash-dev/copyright
                   doc/python3-glad/copyright common-licenses/Apache-2.0)
        if(EXISTS /usr/share/${source})
            file(READ /usr/share/${source} text)
        else()
            set(text "This notice is missing. Add it before you distribute the game.\n")
            message(WARNING "Games' NOTICES.txt will lack /usr/share/${source}: see docs/licences.md.")
        endif()
        string(APPEND all "\n==== ${source} ====\n\n${text}")
    endforeach()
    file(WRITE "${file}" "${all}")
    set_property(GLOBAL PROPERTY VELA_NOTICES "${file}")
endfunction()
