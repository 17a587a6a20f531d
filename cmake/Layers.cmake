# vela_add_layer(NAME [USES layer...] ...)
#
# Makes the static library Vela::NAME. The rest is as for vela_extend_layer.
function(vela_add_layer name)
    cmake_parse_arguments(arg "" "" "SOURCES;KERNELS;USES;PACKAGES;SYSTEM" ${ARGN})
    set(target vela_${name})
    add_library(${target} STATIC)
    add_library(Vela::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE C)
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${Vela_SOURCE_DIR}/include>
               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE ${Vela_SOURCE_DIR})
    list(TRANSFORM arg_USES PREPEND Vela::)
    target_link_libraries(${target} PUBLIC ${arg_USES})
    vela_extend_layer(${name} SOURCES ${arg_SOURCES} KERNELS ${arg_KERNELS}
                      PACKAGES ${arg_PACKAGES} SYSTEM ${arg_SYSTEM})
    set_property(GLOBAL APPEND PROPERTY VELA_LAYERS ${target})
endfunction()

# vela_extend_layer(NAME SOURCES ... [KERNELS ...] [PACKAGES module...] [SYSTEM name...])
#
# Adds the current folder's part of a layer. Each of KERNELS is compiled once for every instruction
# set that base/simd.h names.
function(vela_extend_layer name)
    cmake_parse_arguments(arg "" "" "SOURCES;KERNELS;PACKAGES;SYSTEM" ${ARGN})
    set(target vela_${name})
    target_sources(${target} PRIVATE ${arg_SOURCES} ${arg_KERNELS})
    vela_link_packages(${target} ${arg_PACKAGES})
    if(arg_SYSTEM)
        vela_link_system(${target} ${arg_SYSTEM})
    endif()
    if(arg_KERNELS AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
        vela_add_kernel_variant(${target} avx2 "${avx2}" ${arg_KERNELS})
        vela_add_kernel_variant(${target} avx512
            "${avx2};-mavx512f;-mavx512vl;-mavx512bw;-mavx512dq" ${arg_KERNELS})
    endif()
endfunction()

function(vela_add_kernel_variant target variant flags)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    set(objects ${target}_${folder}_${variant})
    add_library(${objects} OBJECT ${ARGN})
    target_compile_options(${objects} PRIVATE ${flags})
    target_compile_definitions(${objects} PRIVATE VELA_KERNEL_VARIANT=${variant})
    target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
endfunction()

# Adds each folder within the current one that has a CMakeLists.txt.
function(vela_add_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list ${lists})
        get_filename_component(folder ${list} DIRECTORY)
        add_subdirectory(${folder})
    endforeach()
endfunction()
