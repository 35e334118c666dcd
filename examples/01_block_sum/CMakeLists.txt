cmake_minimum_required(VERSION 3.22)
project(block_sum LANGUAGES CXX)

if(NOT TARGET phasecl::phasecl)
  find_package(phasecl REQUIRED)
endif()

phasecl_add_kernels(sums SOURCES sums.cpp)
add_executable(block_sum main.cpp)
target_link_libraries(block_sum PRIVATE sums)
