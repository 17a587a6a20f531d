vela_extend_layer(assets SOURCES follow.c gather.c mend.c mentions.c pin.c targets.c)
