# Defines z3::libz3. Debian's z3 brings no CMake package of its own.
find_path(Z3_INCLUDE_DIR z3++.h PATH_SUFFIXES z3)
find_library(Z3_LIBRARY NAMES z3 libz3)
mark_as_advanced(Z3_INCLUDE_DIR Z3_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Z3 REQUIRED_VARS Z3_LIBRARY Z3_INCLUDE_DIR)

if(Z3_FOUND AND NOT TARGET z3::libz3)
  add_library(z3::libz3 UNKNOWN IMPORTED)
  set_target_properties(z3::libz3 PROPERTIES
    IMPORTED_LOCATION "${Z3_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${Z3_INCLUDE_DIR}")

  # conda-forge's z3 needs the newer C++ library that is installed beside it.
  cmake_path(GET Z3_LIBRARY PARENT_PATH z3_folder)
  if(EXISTS "${z3_folder}/libstdc++.so" AND NOT z3_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    target_link_libraries(z3::libz3 INTERFACE "${z3_folder}/libstdc++.so")
  endif()
  unset(z3_folder)
endif()
