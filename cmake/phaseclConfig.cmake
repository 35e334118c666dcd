include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74)
find_dependency(fmt)
find_dependency(OpenCL)
find_dependency(Threads)

list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
find_dependency(Z3 MODULE)
list(POP_FRONT CMAKE_MODULE_PATH)

include("${CMAKE_CURRENT_LIST_DIR}/phaseclTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/PhaseclAddKernels.cmake")
