include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/phasecl")
foreach(target launcher algorithms generator_main gather)
  set_target_properties(phasecl_${target} PROPERTIES EXPORT_NAME ${target})
endforeach()
# It finds a z3 outside the system's folders where the build found it.
set_target_properties(phasecl_gather PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS phasecl phasecl_launcher phasecl_algorithms phasecl_generator_main phasecl_gather
  EXPORT phaseclTargets
  RUNTIME DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}")
install(DIRECTORY include/phasecl TYPE INCLUDE)
install(EXPORT phaseclTargets NAMESPACE phasecl:: DESTINATION "${package_folder}")
write_basic_package_version_file(phaseclConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/phaseclConfig.cmake cmake/FindZ3.cmake cmake/PhaseclAddKernels.cmake
              "${PROJECT_BINARY_DIR}/phaseclConfigVersion.cmake"
  DESTINATION "${package_folder}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The phasecl project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_NAME libphasecl-dev)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libboost-dev, libfmt-dev, libz3-dev, ocl-icd-opencl-dev, opencl-clhpp-headers")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
  include(CPack)
endif()
