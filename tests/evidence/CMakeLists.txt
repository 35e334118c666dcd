find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(gather_evidence ${sources})
target_link_libraries(gather_evidence PRIVATE corpus CLI11::CLI11)
set_target_properties(gather_evidence PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
# Only the library need be optimised: this code is slow to compile, and takes little of the time.
target_compile_options(gather_evidence PRIVATE -O0)

# A slice of each check. docs/evidence.md has the full runs.
function(add_evidence_slice command)
  add_test(NAME "evidence: ${command}" COMMAND gather_evidence ${command} --threads 1 ${ARGN})
  set_tests_properties("evidence: ${command}" PROPERTIES TIMEOUT 600)
endfunction()
add_evidence_slice(corpus --brief)
add_evidence_slice(twins --brief)
add_evidence_slice(random --count 40 --device-every 5)
add_evidence_slice(tripwires --brief --corpus-every 3 --count 10)
add_evidence_slice(mutants --corpus-every 4 --count 10)
add_evidence_slice(oclgrind --corpus-every 12)
