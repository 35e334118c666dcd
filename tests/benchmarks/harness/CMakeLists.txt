find_package(CLI11 REQUIRED)
add_library(bench_harness STATIC EXCLUDE_FROM_ALL harness.cpp)
target_compile_features(bench_harness PUBLIC cxx_std_20)
target_link_libraries(bench_harness PUBLIC phasecl_internal PRIVATE CLI11::CLI11)
