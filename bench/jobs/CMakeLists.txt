add_executable(bench_jobs main.c vela.c workload.c)
target_link_libraries(bench_jobs PRIVATE bench_harness Vela::jobs)

bench_add_peer(jobs taskflow HEADER taskflow/taskflow.hpp SOURCES taskflow.cpp)
bench_add_peer(jobs tbb PACKAGES tbb SOURCES tbb.cpp)
