vela_add_layer(jobs
    SOURCES parallel_for.c parallel_query.c replacement.c
            async/active.c async/describe.c async/file.c async/instantiate.c async/io.c
            async/operation.c async/outcome.c async/scope.c async/step.c
            pool/idle.c pool/lane.c pool/offer.c pool/pool.c pool/queue.c pool/trace.c
            tasks/plan.c tasks/run.c tasks/task_graph.c
    USES graph
    PACKAGES libuv)
