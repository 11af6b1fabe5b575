# The simulator against results that a GPU gave. docs/simulator-support.md says how to record them again.

add_library(hardware_cases OBJECT cases.cpp inputs.cpp instruction_cases.cpp library_cases.cpp recording.cpp
                                  texture_cases.cpp)
target_link_libraries(hardware_cases PUBLIC gpulab_sim_arithmetic)
gpulab_compile_quickly(hardware_cases)

add_executable(arithmetic_tests arithmetic_test.cpp hardware_test.cpp)
target_link_libraries(arithmetic_tests PRIVATE hardware_cases doctest_main)
target_compile_definitions(arithmetic_tests PRIVATE HARDWARE_RESULTS="${CMAKE_CURRENT_SOURCE_DIR}/results.bin")
gpulab_compile_quickly(arithmetic_tests)
gpulab_add_test(sim.hardware.arithmetic arithmetic_tests)

foreach(program warp_operations atomic_operations)
  gpulab_add_executable(sim_${program} BACKEND sim SOURCES ${program}.cu)
  gpulab_add_test(sim.hardware.${program} bash -o pipefail -c [["$0" | diff - "$1"]]
                  "${CMAKE_CURRENT_BINARY_DIR}/bin/sim_${program}" "${CMAKE_CURRENT_SOURCE_DIR}/${program}.txt")
  set_tests_properties(sim.hardware.${program} PROPERTIES ENVIRONMENT GPULAB_SIM_DEVICE=h100)
endforeach()

find_package(CUDAToolkit 12.8 QUIET)
if(TARGET CUDA::nvrtc)
  add_executable(record_hardware EXCLUDE_FROM_ALL kernel_source.cpp record.cpp)
  target_link_libraries(record_hardware PRIVATE hardware_cases CUDA::cudart_static CUDA::nvrtc)
endif()
