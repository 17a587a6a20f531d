# Outside libraries. Those that a layer links are recorded, so that the installed CMake package and
# vela.pc ask for the same ones.

find_package(PkgConfig REQUIRED)

# vela_find_package(MODULE) makes the target PkgConfig::vela_MODULE from a pkg-config module.
function(vela_find_package module)
    if(NOT TARGET PkgConfig::vela_${module})
        pkg_check_modules(vela_${module} QUIET IMPORTED_TARGET GLOBAL ${module})
        if(NOT vela_${module}_FOUND)
            message(FATAL_ERROR "Vela needs the library '${module}', which pkg-config cannot find. "
                                "On Debian, './dev build' installs everything in tools/packages.txt.")
        endif()
    endif()
endfunction()

# vela_link_packages(TARGET MODULE...) links pkg-config modules to a layer.
function(vela_link_packages target)
    foreach(module ${ARGN})
        vela_find_package(${module})
        target_link_libraries(${target} PRIVATE PkgConfig::vela_${module})
        set_property(GLOBAL APPEND PROPERTY VELA_PACKAGES ${module})
    endforeach()
endfunction()

# vela_link_system(TARGET NAME...) links libraries that have no pkg-config module, as -lNAME.
function(vela_link_system target)
    target_link_libraries(${target} PUBLIC ${ARGN})
    set_property(GLOBAL APPEND PROPERTY VELA_SYSTEM_LIBRARIES ${ARGN})
endfunction()
