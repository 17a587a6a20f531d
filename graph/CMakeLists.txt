vela_add_layer(graph
    SOURCES clone.c edits.c graph.c graphviz.c rows.c stencil.c vertex.c
            algorithm/links.c algorithm/shortest.c algorithm/strong.c algorithm/topological.c
            algorithm/traverse.c
            component/component.c component/group.c component/kind.c component/query.c
            component/values.c component/watch.c
            edge/acyclic.c edge/cursor.c edge/edges.c edge/pool.c
            identity/label.c identity/names.c identity/uuids.c
            tree/address.c tree/glob.c tree/lineup.c tree/order.c tree/ownership.c tree/path.c
            tree/spread.c
    USES base)
