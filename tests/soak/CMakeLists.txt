vela_add_test(soak USES Vela::vela
    SOURCES file_chores.c gauges.c gl_gauges.c picture_chores.c scene_chores.c world.c
            ../app/outside_leaks.c)
target_link_options(test_soak_soak PRIVATE LINKER:--wrap=SDL_GL_GetProcAddress)
if(TARGET vela_script)
    target_link_libraries(test_soak_soak PRIVATE Vela::script)
    target_compile_definitions(test_soak_soak PRIVATE SOAK_HAS_SCRIPTS)
endif()
