phasecl_add_suite(limits limits.cpp)
target_link_libraries(test_limits PRIVATE corpus)
