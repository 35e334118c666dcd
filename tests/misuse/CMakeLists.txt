find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME misuse/first_errors COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check.py"
  "${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}/include" ${Boost_INCLUDE_DIRS})
