# Built with phasecl's tests, or on their own against an installed phasecl.
cmake_minimum_required(VERSION 3.22)
project(phasecl_examples LANGUAGES CXX)
enable_testing()
if(NOT TARGET phasecl::phasecl)
  find_package(phasecl REQUIRED)
endif()

# All programs land in one folder. Those with no jit need only an OpenCL driver to run.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")

add_subdirectory(01_block_sum)
add_executable(run_time 02_run_time/main.cpp)
target_link_libraries(run_time PRIVATE phasecl::phasecl)
add_executable(group_operations 11_group_operations/main.cpp)
target_link_libraries(group_operations PRIVATE phasecl::phasecl)
add_executable(algorithms 12_algorithms/main.cpp)
target_link_libraries(algorithms PRIVATE phasecl::algorithms)
add_executable(tuning 13_tuning/main.cpp)
target_link_libraries(tuning PRIVATE phasecl::phasecl)
set(programs block_sum run_time group_operations algorithms tuning)

foreach(folder 03_reuse_local 04_shared_bins 05_ring_exchange 06_vector_lanes 07_scan_in_place)
  string(SUBSTRING ${folder} 3 -1 name)
  phasecl_add_kernels(${name}_kernels SOURCES ${folder}/kernels.cpp)
  add_executable(${name} ${folder}/main.cpp)
  target_link_libraries(${name} PRIVATE ${name}_kernels)
  list(APPEND programs ${name})
endforeach()

foreach(program IN LISTS programs)
  add_test(NAME "example/${program}" COMMAND ${program})
endforeach()

add_subdirectory(08_blur)
add_subdirectory(09_python)
add_subdirectory(10_mpi_heat)
