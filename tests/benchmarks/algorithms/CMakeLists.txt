find_package(CLBlast QUIET)
find_package(OpenBLAS QUIET)
if(NOT CLBlast_FOUND OR NOT OpenBLAS_FOUND)
  message(STATUS "bench_algorithms needs CLBlast and OpenBLAS")
  return()
endif()

add_executable(bench_algorithms EXCLUDE_FROM_ALL
  boost_compute.cpp clblast.cpp first_call.cpp host.cpp jobs.cpp main.cpp phasecl.cpp
  plain_kernels.cpp)
target_include_directories(bench_algorithms SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
target_link_libraries(bench_algorithms PRIVATE
  bench_harness phasecl::algorithms clblast ${OpenBLAS_LIBRARIES})

find_program(NVIDIA_SMI nvidia-smi)
find_package(CUDAToolkit QUIET)
if(NVIDIA_SMI AND CUDAToolkit_FOUND)
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs to compile CUB for")
  enable_language(CUDA)
  add_library(bench_cuda_peers STATIC EXCLUDE_FROM_ALL cuda.cu)
  target_compile_features(bench_cuda_peers PRIVATE cuda_std_17)
  target_compile_definitions(bench_cuda_peers INTERFACE BENCH_HAS_CUDA)
  target_link_libraries(bench_cuda_peers PRIVATE CUDA::cublas CUDA::cudart_static)
  target_link_libraries(bench_algorithms PRIVATE bench_cuda_peers)
endif()
