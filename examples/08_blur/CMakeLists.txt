find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY NAMES libstb.a stb REQUIRED)
add_library(stb INTERFACE)
target_include_directories(stb SYSTEM INTERFACE "${STB_INCLUDE_DIR}")
target_link_libraries(stb INTERFACE "${STB_LIBRARY}")

phasecl_add_kernels(blur_kernels SOURCES kernels.cpp)
add_executable(blur main.cpp)
target_link_libraries(blur PRIVATE blur_kernels stb)
