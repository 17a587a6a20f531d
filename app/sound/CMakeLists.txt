vela_extend_layer(app
    SOURCES device.c hearing.c mixer.c source.c update.c voices.c
    KERNELS resample.c
    PACKAGES SDL2_mixer)
