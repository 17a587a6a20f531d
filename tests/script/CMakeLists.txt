if(NOT TARGET vela_script)
    return()
endif()

# JavaScriptCore synchronises in ways that ThreadSanitizer cannot see, so no test here is THREADED.
# Linking this gives a test the fixture, and keeps that library's own leaks from LeakSanitizer.
add_library(vela_script_test_support OBJECT game.c ../app/outside_leaks.c)
target_link_libraries(vela_script_test_support PUBLIC vela_test_support Vela::script Vela::vela)

vela_add_subfolders()
