add_subdirectory(hardware)

add_executable(sim_tests counters_test.cpp findings_test.cpp modules_test.cpp programs_test.cpp race_property_test.cpp
                         runtime_test.cpp simulated_program.cpp)
target_link_libraries(sim_tests PRIVATE doctest_main gpulab_course fmt::fmt)
target_compile_definitions(sim_tests PRIVATE SIM_COMPILE_SCRIPT="${PROJECT_BINARY_DIR}/lib/gpulab/sim/compile"
                                             SIM_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(sim_tests gpulab_sim)
gpulab_compile_quickly(sim_tests)

# Each version of clang writes other PTX, so the tests also run with a second one.
set(GPULAB_OTHER_CLANG "" CACHE FILEPATH "A second clang to test the simulator with")
foreach(suite good bad findings runtime races counters)
  gpulab_add_test(sim.${suite} sim_tests --test-suite=${suite})
  if(GPULAB_OTHER_CLANG)
    gpulab_add_test(sim.other-clang.${suite} sim_tests --test-suite=${suite})
    set_tests_properties(sim.other-clang.${suite} PROPERTIES ENVIRONMENT "GPULAB_CLANG=${GPULAB_OTHER_CLANG}" )
  endif()
endforeach()
if(NOT GPULAB_OTHER_CLANG)
  gpulab_skip_test(sim.other-clang "GPULAB_OTHER_CLANG is not set")
endif()

find_package(CUDAToolkit QUIET)
find_path(GPULAB_OCCUPANCY_HEADER cuda_occupancy.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
if(GPULAB_OCCUPANCY_HEADER)
  add_executable(occupancy_test occupancy_test.cpp)
  target_include_directories(occupancy_test SYSTEM PRIVATE "${GPULAB_OCCUPANCY_HEADER}")
  target_link_libraries(occupancy_test PRIVATE doctest_main gpulab_sim_machine)
  gpulab_add_test(sim.occupancy occupancy_test)
else()
  gpulab_skip_test(sim.occupancy "there is no CUDA toolkit, whose cuda_occupancy.h it compares with")
endif()
