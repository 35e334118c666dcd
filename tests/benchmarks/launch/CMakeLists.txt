add_executable(bench_launch EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(bench_launch PRIVATE bench_harness launch_kernels)
# The launcher is header-only, so it is as optimised as the program that includes it.
target_compile_options(bench_launch PRIVATE $<$<CONFIG:None>:-O2>)
