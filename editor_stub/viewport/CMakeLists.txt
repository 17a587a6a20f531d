vela_extend_layer(editor SOURCES drag.c eye.c handles.c marks.c motion.c viewport.c)
