foreach(name async file lane parallel_for parallel_query scope task_graph trace)
    vela_add_test(${name} THREADED USES Vela::jobs)
endforeach()
