# One folder below the prefix, as the command is, so that it finds the rest of gpulab.
add_executable(running_tests cheats_test.cpp classroom.cpp labs_test.cpp runner_test.cpp slurm_test.cpp timing_test.cpp
                             walls_test.cpp)
set_target_properties(running_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(running_tests PRIVATE doctest_main gpulab_running)
target_compile_definitions(running_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
gpulab_compile_quickly(running_tests)
add_dependencies(running_tests gpulab gpulab_judge)
foreach(file intruder.h triple/lab.h triple/lab.toml triple/solution.cu triple/test.cpp)
  configure_file(${file} "${PROJECT_BINARY_DIR}/tests/${file}" COPYONLY)
endforeach()

# What follows the suite goes in front of the test program.
function(_gpulab_add_running_test backend name mode suite)
  gpulab_add_device_test(${backend} running.${name} env GPULAB_TEST_SANDBOX=${mode}
                         "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache" ${ARGN} --test-suite=${suite})
endfunction()

set(program $<TARGET_FILE:running_tests>)
foreach(backend IN LISTS GPULAB_FOUND_BACKENDS)
  foreach(mode bubblewrap landlock)
    _gpulab_add_running_test(${backend} walls.${mode} ${mode} walls ${program})
  endforeach()
  _gpulab_add_running_test(${backend} cheats auto cheats,timing ${program})
  _gpulab_add_running_test(${backend} labs auto labs ${program})
endforeach()

if(sim IN_LIST GPULAB_FOUND_BACKENDS)
  set(installed "${CMAKE_CURRENT_SOURCE_DIR}/as-installed")
  set(trees "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
  _gpulab_add_running_test(sim walls.user user walls ${installed} closed ${trees})
  _gpulab_add_running_test(sim walls.landlock-without-root landlock walls ${installed} ordinary ${trees})
  _gpulab_add_running_test(sim runner auto runner,simulated-cheats ${program})
  _gpulab_add_running_test(sim full-disk auto full-disk ${program})
  _gpulab_add_running_test(sim slurm auto slurm "${CMAKE_CURRENT_SOURCE_DIR}/with-slurm" ${program})
endif()
