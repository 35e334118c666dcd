add_executable(bench_prover EXCLUDE_FROM_ALL main.cpp large_kernels.cpp)
target_link_libraries(bench_prover PRIVATE bench_harness corpus)
