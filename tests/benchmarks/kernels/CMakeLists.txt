set(peers_file "${CMAKE_CURRENT_SOURCE_DIR}/peers.cl")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${peers_file}")
file(READ "${peers_file}" peers)
file(CONFIGURE OUTPUT peers_source.hpp @ONLY
  CONTENT "inline constexpr const char* peers_source = R\"cl(@peers@)cl\";\n")

add_executable(bench_kernels EXCLUDE_FROM_ALL main.cpp peers.cpp)
target_include_directories(bench_kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(bench_kernels PRIVATE bench_harness corpus)
