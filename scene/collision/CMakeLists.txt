vela_extend_layer(scene
    SOURCES character.c components.c hull.c pieces.c queries.c rest.c shift.c solids.c step.c touches.c
        walker.c)
