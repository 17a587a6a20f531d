# Installs headers, libraries, the CMake package and vela.pc.

include(CMakePackageConfigHelpers)

get_property(layers GLOBAL PROPERTY VELA_LAYERS)
get_property(packages GLOBAL PROPERTY VELA_PACKAGES)
get_property(system_libraries GLOBAL PROPERTY VELA_SYSTEM_LIBRARIES)
list(REMOVE_DUPLICATES packages)
list(REMOVE_DUPLICATES system_libraries)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Vela)
install(TARGETS ${layers} EXPORT VelaTargets)
install(DIRECTORY include/vela TYPE INCLUDE)
install(EXPORT VelaTargets NAMESPACE Vela:: DESTINATION ${package_folder})
configure_file(cmake/VelaConfig.cmake.in VelaConfig.cmake @ONLY)
write_basic_package_version_file(VelaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${Vela_BINARY_DIR}/VelaConfig.cmake ${Vela_BINARY_DIR}/VelaConfigVersion.cmake
              ${Vela_BINARY_DIR}/NOTICES.txt cmake/Game.c.in cmake/Game.cmake cmake/Triggers.cmake
        DESTINATION ${package_folder})

# Scripts have a module of their own, so that a C game does not ask for JavaScriptCore.
if(TARGET vela_script)
    list(REMOVE_ITEM layers vela_script)
    list(REMOVE_ITEM packages javascriptcoregtk-4.1)
    configure_file(cmake/vela-script.pc.in vela-script.pc @ONLY)
    install(FILES ${Vela_BINARY_DIR}/vela-script.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

# The overlay and the editor are offered through CMake only.
list(REMOVE_ITEM layers vela_overlay vela_editor)
list(REMOVE_ITEM packages fontconfig imgui)

# A static link names each library before those that it uses.
list(REVERSE layers)
set(pc_libraries ${layers} ${system_libraries})
list(TRANSFORM pc_libraries PREPEND -l)
list(JOIN pc_libraries " " pc_libraries)
list(JOIN packages " " pc_requires)
file(RELATIVE_PATH pc_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH pc_converter
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBEXECDIR}/vela)
configure_file(cmake/vela.pc.in vela.pc @ONLY)
install(FILES ${Vela_BINARY_DIR}/vela.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
