vela_extend_layer(render SOURCES mark.c statics.c)
