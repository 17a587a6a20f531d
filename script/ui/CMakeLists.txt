vela_extend_layer(script SOURCES caret.c events.c module.c paint.c surface.c)
