phasecl_add_suite(examples blur.cpp ported.cpp twins.cpp)
target_link_libraries(test_examples PRIVATE stb)
target_compile_definitions(test_examples PRIVATE
  BLUR_PROGRAM="$<TARGET_FILE:blur>" ORIGINAL_KERNEL="${CMAKE_CURRENT_SOURCE_DIR}/ported.cl")
add_dependencies(test_examples blur)

find_package(Python3 REQUIRED)
add_test(NAME "docs/every snippet is part of a compiled file"
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/snippets.py")
