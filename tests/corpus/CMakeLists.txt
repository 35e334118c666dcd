file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(corpus STATIC ${sources})
target_link_libraries(corpus PUBLIC phasecl::phasecl phasecl_internal)
