phasecl_add_kernels(launch_kernels SOURCES kernels.cpp NAMESPACE built)

phasecl_add_suite(launch buffer.cpp cache.cpp checks.cpp device.cpp generated.cpp jit.cpp queues.cpp)
target_link_libraries(test_launch PRIVATE launch_kernels)

# A program of its own, as CL_HPP_* settings hold for a whole program.
phasecl_add_suite(launch_settings settings.cpp)
target_link_libraries(test_launch_settings PRIVATE launch_kernels)
