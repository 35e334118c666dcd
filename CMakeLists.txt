cmake_minimum_required(VERSION 3.25)
project(phasecl VERSION 0.1.0 LANGUAGES CXX)

find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ir/*.cpp record/*.cpp verify/*.cpp codegen/*.cpp)
add_library(phasecl ${sources})
add_library(phasecl::phasecl ALIAS phasecl)
target_compile_features(phasecl PUBLIC cxx_std_20)
target_include_directories(phasecl PUBLIC include PRIVATE .)
target_link_libraries(phasecl PUBLIC Boost::headers PRIVATE fmt::fmt nlohmann_json::nlohmann_json z3)
