find_package(Python3 REQUIRED)
add_test(NAME "package/a user's build, step by step"
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/build_steps.py")
set_tests_properties("package/a user's build, step by step" PROPERTIES COST 1000 ENVIRONMENT
  "PHASECL_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
