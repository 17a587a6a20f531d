vela_extend_layer(scene SOURCES animate.c clip.c deform.c play.c rig.c)
