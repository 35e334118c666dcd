set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(STATUS "No MPI: leaving out the heat solver")
  return()
endif()

phasecl_add_kernels(heat_kernels SOURCES kernels.cpp)
add_executable(heat main.cpp)
target_link_libraries(heat PRIVATE heat_kernels MPI::MPI_CXX)

# Open MPI must be told that a container's root, and more ranks than cores, are meant. It
# frees little at exit, so a sanitizer must not look for leaks.
set(mpi_settings OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_btl=^tcp,openib ASAN_OPTIONS=detect_leaks=0)
foreach(ranks 1 2)
  add_test(NAME "example/heat, ranks = ${ranks}"
    COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:heat> plate${ranks}.raw)
  set_tests_properties("example/heat, ranks = ${ranks}" PROPERTIES
    ENVIRONMENT "${mpi_settings}" FIXTURES_SETUP plates TIMEOUT 120)
endforeach()
add_test(NAME "example/heat is the same on two ranks as on one"
  COMMAND "${CMAKE_COMMAND}" -E compare_files plate1.raw plate2.raw)
set_tests_properties("example/heat is the same on two ranks as on one" PROPERTIES
  FIXTURES_REQUIRED plates)
