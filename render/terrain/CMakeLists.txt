vela_extend_layer(render SOURCES chunks.c detail.c dressing.c gaps.c)
