vela_add_layer(jobs
    SOURCES parallel_for.c parallel_query.c
            pool/idle.c pool/lane.c pool/offer.c pool/pool.c pool/queue.c pool/trace.c
            tasks/plan.c tasks/run.c tasks/task_graph.c
    USES graph
    PACKAGES libuv)
