phasecl_add_suite(algorithms
  group_operations.cpp huge.cpp matrices.cpp nvidia_forms.cpp sort.cpp streams.cpp)
target_link_libraries(test_algorithms PRIVATE corpus)
