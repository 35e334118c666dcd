# cmake -DOUTPUT=FILE -DSOURCES=LIST -P HashSources.cmake
# A cached proof holds only for the prover and the generator that made it.
foreach(source IN LISTS SOURCES)
  file(SHA256 "${source}" hash)
  string(SHA256 all "${all}${hash}")
endforeach()
file(WRITE "${OUTPUT}"
  "namespace phasecl::codegen {\nextern const char* const sources_hash = \"${all}\";\n}\n")
