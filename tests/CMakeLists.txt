find_package(doctest REQUIRED)
include(doctest)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# phasecl_add_suite(NAME SOURCE...) makes the program test_NAME, with a ctest for each test case.
function(phasecl_add_suite name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_main phasecl::algorithms phasecl_internal)
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests"
    UNITY_BUILD ${PHASECL_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  # A name that doctest's filter cannot match would otherwise pass, having run nothing.
  doctest_discover_tests(test_${name} TEST_PREFIX "${name}/"
    PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 " TIMEOUT 300)
endfunction()

# Each folder is a suite, unless it has a CMakeLists.txt of its own.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
foreach(folder IN LISTS folders)
  file(GLOB own_list CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(own_list)
    add_subdirectory(${folder})
  elseif(sources)
    phasecl_add_suite(${folder} ${sources})
  endif()
endforeach()
