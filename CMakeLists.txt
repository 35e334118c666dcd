cmake_minimum_required(VERSION 3.22)
project(phasecl VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "OpenCL kernels in C++, proved free of races")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(Z3 REQUIRED)

add_library(phasecl_launcher INTERFACE)
add_library(phasecl::launcher ALIAS phasecl_launcher)
target_compile_features(phasecl_launcher INTERFACE cxx_std_20)
target_include_directories(phasecl_launcher INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(phasecl_launcher INTERFACE Boost::headers OpenCL::OpenCL Threads::Threads)

# What code needs in order to include the internal headers, such as "ir/kernel.hpp".
add_library(phasecl_internal INTERFACE)
target_include_directories(phasecl_internal INTERFACE "${PROJECT_SOURCE_DIR}")
target_link_libraries(phasecl_internal INTERFACE fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ir/*.cpp record/*.cpp verify/*.cpp codegen/*.cpp)
file(GLOB generator_sources CONFIGURE_DEPENDS codegen/generator/*.cpp)
list(REMOVE_ITEM sources ${generator_sources})

file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp ir/*.hpp record/*.hpp verify/*.hpp codegen/*.hpp)
add_custom_command(OUTPUT sources_hash.cpp
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=sources_hash.cpp "-DSOURCES=${sources};${headers}"
          -P "${PROJECT_SOURCE_DIR}/cmake/HashSources.cmake"
  DEPENDS ${sources} ${headers} VERBATIM)

add_library(phasecl STATIC ${sources} sources_hash.cpp)
add_library(phasecl::phasecl ALIAS phasecl)
set_target_properties(phasecl PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(phasecl
  PUBLIC phasecl::launcher
  PRIVATE fmt::fmt z3::libz3 $<BUILD_INTERFACE:phasecl_internal>)
# Proofs stay quick inside a project that sets no build type.
target_compile_options(phasecl PRIVATE $<$<CONFIG:>:-O2>)
# GCC 12 moves 128-bit integers through MMX registers and never clears them, after which every
# long double on the thread is NaN.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(phasecl PRIVATE -mno-mmx)
endif()

add_library(phasecl_algorithms INTERFACE)
add_library(phasecl::algorithms ALIAS phasecl_algorithms)
target_link_libraries(phasecl_algorithms INTERFACE phasecl::phasecl)

# Linked with a file of kernels, this is their generator; linked with none, it gathers the results.
add_library(phasecl_generator_main STATIC ${generator_sources})
add_library(phasecl::generator_main ALIAS phasecl_generator_main)
target_link_libraries(phasecl_generator_main
  PUBLIC phasecl::phasecl
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:phasecl_internal>)

add_executable(phasecl_gather codegen/generator/main.cpp)
add_executable(phasecl::gather ALIAS phasecl_gather)
target_link_libraries(phasecl_gather PRIVATE phasecl::generator_main phasecl_internal)

# Most of a file's compile time goes into headers, so compiling each folder as one is much faster.
option(PHASECL_UNITY "Compile each folder of phasecl as one translation unit" ON)
foreach(source IN LISTS sources generator_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder)
  string(MAKE_C_IDENTIFIER "${folder}" group)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()
set_source_files_properties(codegen/generator/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(phasecl phasecl_generator_main PROPERTIES
  UNITY_BUILD ${PHASECL_UNITY} UNITY_BUILD_MODE GROUP)

include(PhaseclAddKernels)

option(PHASECL_INSTALL "Add phasecl's install rules" ${PROJECT_IS_TOP_LEVEL})
if(PHASECL_INSTALL)
  include(cmake/Install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and the examples" ON)
  option(PHASECL_EXAMPLES "Build the examples even without the tests" OFF)
  enable_testing()
  if(BUILD_TESTING OR PHASECL_EXAMPLES)
    add_subdirectory(examples)
  endif()
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
else()
  # The enclosing project's warnings are for its own code.
  set_target_properties(phasecl_launcher PROPERTIES
    INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  foreach(target phasecl phasecl_generator_main phasecl_gather)
    target_compile_options(${target} PRIVATE -w)
  endforeach()
endif()
