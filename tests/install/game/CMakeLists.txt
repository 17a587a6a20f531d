# A project of someone who uses Vela. It knows only C.
cmake_minimum_required(VERSION 3.21)
project(Game LANGUAGES C)

if(VELA_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(Vela GIT_REPOSITORY ${VELA_REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(Vela)
else()
    find_package(Vela 0.1 REQUIRED)
endif()

# Every library that a target asks for then shows in the program, used or not.
add_link_options(-Wl,--no-as-needed)

function(add_program name layer)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE Vela::${layer})
endfunction()

add_program(game vela)
add_program(shipped app)
add_program(server scene)
add_program(tool graph)
add_program(triggered trigger)
vela_add_triggers(triggered lift.trigger)
if(TARGET Vela::script)
    add_program(scripted script)
endif()

install(TARGETS game)
install(PROGRAMS $<TARGET_FILE:Vela::convert> TYPE BIN)
