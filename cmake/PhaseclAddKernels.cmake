include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

#[[
phasecl_add_kernels(NAME SOURCES source...
                    [NAMESPACE namespace] [NO_HTML] [LINK_LIBRARIES library...]
                    [INCLUDE_DIRECTORIES folder...] [COMPILE_DEFINITIONS definition...])

Proves every kernel that the sources export, and writes their files into NAME/ in the current build
folder. Linking the target NAME brings <NAME.hpp>, the launcher and OpenCL.

Each source becomes a generator of its own, so only those that changed are proved again. A proof's
step saves its files and errors in a bundle, and does not fail. A last step gathers the bundles, so
that one build reports every failing kernel.
]]
function(phasecl_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg NO_HTML NAMESPACE
    "SOURCES;LINK_LIBRARIES;INCLUDE_DIRECTORIES;COMPILE_DEFINITIONS")
  set(sources ${arg_SOURCES})
  list(FILTER sources EXCLUDE REGEX "\\.(h|hh|hpp|hxx)$")
  list(REMOVE_DUPLICATES sources)
  if(NOT sources OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write phasecl_add_kernels(${name} SOURCES file.cpp ...)")
  endif()
  if(NOT arg_NAMESPACE)
    string(MAKE_C_IDENTIFIER "${name}" arg_NAMESPACE)
  endif()

  set(options --namespace ${arg_NAMESPACE})
  if(arg_NO_HTML)
    list(APPEND options --no-html)
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(output --output "${folder}" --library ${name})
  set(bundles)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM LAST_ONLY stem)
    set(generator ${name}_generator)
    if(TARGET ${generator})
      string(MAKE_C_IDENTIFIER "${name}_${stem}_generator" generator)
    endif()
    while(TARGET ${generator})
      string(APPEND generator _)
    endwhile()
    set(bundle "${CMAKE_CURRENT_BINARY_DIR}/${generator}.bundle")
    list(APPEND bundles "${bundle}")
    set(retract COMMAND phasecl::gather --retract "${bundle}" ${output})

    # A source that no longer compiles must not leave its old kernels behind.
    add_custom_command(OUTPUT "${bundle}.edited"
      ${retract}
      COMMAND "${CMAKE_COMMAND}" -E touch "${bundle}.edited"
      DEPENDS "${source}"
      COMMENT "Removing the old kernels of ${stem}"
      VERBATIM)
    add_executable(${generator} EXCLUDE_FROM_ALL "${source}" "${bundle}.edited")
    target_link_libraries(${generator} PRIVATE phasecl::generator_main ${arg_LINK_LIBRARIES})
    target_include_directories(${generator} PRIVATE ${arg_INCLUDE_DIRECTORIES})
    target_compile_definitions(${generator} PRIVATE ${arg_COMPILE_DEFINITIONS})

    add_custom_command(OUTPUT "${bundle}"
      ${retract}
      COMMAND ${generator} --bundle "${bundle}" ${options}
      DEPENDS ${generator} "${bundle}.edited"
      COMMENT "Proving the kernels of ${stem}"
      VERBATIM)
  endforeach()

  add_custom_command(OUTPUT "${folder}/${name}.hpp"
    COMMAND phasecl::gather --gather ${bundles} ${output}
            --sarif "${folder}/${name}.sarif" --source-root "${CMAKE_SOURCE_DIR}"
    DEPENDS ${bundles}
    COMMENT "Writing ${name}.hpp"
    USES_TERMINAL VERBATIM)

  add_library(${name} INTERFACE "${folder}/${name}.hpp")
  target_include_directories(${name} SYSTEM INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} INTERFACE phasecl::launcher)
endfunction()
