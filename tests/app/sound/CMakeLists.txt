vela_add_test(mixer THREADED USES Vela::app test_assets_tones)
foreach(name voices device)
    vela_add_test(${name} SOURCES game.c ../outside_leaks.c USES Vela::vela test_assets_tones)
    set_tests_properties(app/sound/${name} PROPERTIES ENVIRONMENT
        "DBUS_SESSION_BUS_ADDRESS=disabled:;DBUS_SYSTEM_BUS_ADDRESS=disabled:;SDL_AUDIODRIVER=dummy")
endforeach()
target_link_libraries(test_app_sound_device PRIVATE PkgConfig::vela_SDL2_mixer)
