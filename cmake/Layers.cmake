# vela_add_layer(NAME SOURCES ... [KERNELS ...] [USES layer...] [PACKAGES module...] [SYSTEM name...])
#
# Makes the static library Vela::NAME. Each of KERNELS is compiled once for every instruction set
# that base/simd.h names.
function(vela_add_layer name)
    cmake_parse_arguments(arg "" "" "SOURCES;KERNELS;USES;PACKAGES;SYSTEM" ${ARGN})
    set(target vela_${name})
    add_library(${target} STATIC ${arg_SOURCES} ${arg_KERNELS})
    add_library(Vela::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE C)
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${Vela_SOURCE_DIR}/include>
               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE ${Vela_SOURCE_DIR})
    list(TRANSFORM arg_USES PREPEND Vela::)
    target_link_libraries(${target} PUBLIC ${arg_USES})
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
    set_property(GLOBAL APPEND PROPERTY VELA_LAYERS ${target})
endfunction()

function(vela_add_kernel_variant target variant flags)
    add_library(${target}_${variant} OBJECT ${ARGN})
    target_compile_options(${target}_${variant} PRIVATE ${flags})
    target_compile_definitions(${target}_${variant} PRIVATE VELA_KERNEL_VARIANT=${variant})
    target_include_directories(${target}_${variant}
        PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${variant}>)
endfunction()
