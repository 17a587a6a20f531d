vela_extend_layer(render SOURCES edit.c nodes.c read.c write.c)
