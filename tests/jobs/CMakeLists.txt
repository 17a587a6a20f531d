foreach(name async file lane parallel_for parallel_query replacement scope task_graph trace)
    vela_add_test(${name} THREADED USES Vela::jobs)
endforeach()
