phasecl_add_suite(forms loop_form.cpp printed_meaning.cpp printed_text.cpp
  random_shapes.cpp)
target_link_libraries(test_forms PRIVATE corpus)
