vela_extend_layer(render
    SOURCES culler.c menu.c roster.c
            ../gl/cull/lists.c ../gl/cull/pyramid.c ../gl/cull/tables.c ../gl/cull/totals.c)
