vela_extend_layer(assets
    SOURCES fields.c history.c keys.c layer.c names.c pages.c paths.c specs.c store.c value.c)
