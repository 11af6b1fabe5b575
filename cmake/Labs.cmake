# Builds a lab's judge, and the object that joins a worker to the lab's functions.

# Both go to `output`. The target `<name>-judge` makes them.
function(gpulab_add_judge name folder output)
  add_executable(${name}-judge "${folder}/test.cpp")
  target_link_libraries(${name}-judge PRIVATE gpulab_judge)
  file(RELATIVE_PATH library "${output}" "${PROJECT_BINARY_DIR}/lib/gpulab")
  set_target_properties(${name}-judge PROPERTIES OUTPUT_NAME judge RUNTIME_OUTPUT_DIRECTORY "${output}"
                        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/${library}")

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/test.cpp")
  file(READ "${folder}/test.cpp" test)
  string(REGEX MATCHALL "CALL\\([ \n]*[A-Za-z_0-9]+" functions "${test}")
  list(TRANSFORM functions REPLACE "CALL\\([ \n]*(.*)" "entryFor<::\\1>(\"\\1\"), ")
  list(REMOVE_DUPLICATES functions)
  list(JOIN functions "" functions)
  file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${name}-entries.cpp" @ONLY CONTENT [[
#include "harness/worker/entry.h"
#include "lab.h"
const gpulab::harness::Entry gpulab::harness::entries[] = {@functions@{}};
]])
  add_library(${name}-entries OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}-entries.cpp")
  target_include_directories(${name}-entries PRIVATE "${folder}" "${PROJECT_SOURCE_DIR}/src")
  add_custom_command(OUTPUT "${output}/entries.o"
                     COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:${name}-entries> "${output}/entries.o"
                     DEPENDS ${name}-entries $<TARGET_OBJECTS:${name}-entries> COMMENT "Staging ${name}'s entries"
                     VERBATIM)
  add_custom_target(${name}-staged-entries DEPENDS "${output}/entries.o")
  add_dependencies(${name}-judge ${name}-staged-entries)
endfunction()
