add_subdirectory(running)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/classroom/running/")
add_executable(classroom_tests ${sources} ../cli/desk.cpp)
target_link_libraries(classroom_tests PRIVATE doctest_main gpulab_classroom LibArchive::LibArchive)
target_compile_definitions(classroom_tests PRIVATE GPULAB="${gpulab}" LABS_FOLDER="${PROJECT_SOURCE_DIR}/labs")
gpulab_compile_quickly(classroom_tests)
# One folder below the top, as the command is, so that it finds the labs in the same way.
set_target_properties(classroom_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

gpulab_add_test(classroom.unit classroom_tests --test-suite-exclude=grade*)
foreach(backend IN LISTS GPULAB_FOUND_BACKENDS)
  if(backend STREQUAL "sim")
    gpulab_add_device_test(sim classroom.grade $<TARGET_FILE:classroom_tests> --test-suite=grade)
    gpulab_add_test(sim.classroom.example "${CMAKE_CURRENT_SOURCE_DIR}/example-class" "${gpulab}"
                    "${PROJECT_SOURCE_DIR}/examples/class")
    gpulab_add_test(sim.classroom.gradescope "${CMAKE_CURRENT_SOURCE_DIR}/gradescope" "${gpulab}" "${PROJECT_SOURCE_DIR}")
    set_tests_properties(sim.classroom.gradescope PROPERTIES COST 300 TIMEOUT 1800) # It is long, so it starts first.
  elseif(sim IN_LIST GPULAB_FOUND_BACKENDS)
    gpulab_add_device_test(${backend} classroom.grade $<TARGET_FILE:classroom_tests> --test-suite=grade-on-gpu)
  endif()
endforeach()
