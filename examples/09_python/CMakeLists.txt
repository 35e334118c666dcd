# The first python3 that has PyOpenCL: a distribution's package serves only its own interpreter.
string(REPLACE ":" ";" folders "$ENV{PATH}")
foreach(folder IN LISTS folders)
  if(NOT PYOPENCL_PYTHON AND EXISTS "${folder}/python3")
    execute_process(COMMAND "${folder}/python3" -c "import pyopencl" RESULT_VARIABLE status ERROR_QUIET)
    if(status EQUAL 0)
      set(PYOPENCL_PYTHON "${folder}/python3" CACHE FILEPATH "A Python with PyOpenCL" FORCE)
    endif()
  endif()
endforeach()

if(PYOPENCL_PYTHON)
  add_test(NAME "example/python"
    COMMAND "${PYOPENCL_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/block_sum.py"
            "${PROJECT_BINARY_DIR}/01_block_sum/sums/block_sum.json")
else()
  message(STATUS "No python3 has PyOpenCL: leaving out the Python example")
endif()
