# Only in a build with GPULAB_FUZZ, which `./dev release-check fuzz` makes.
foreach(target runAsPtx serveAsProgram)
  add_executable(fuzz-${target} fuzzer.cpp targets.cpp ../machine/ptx_device.cpp)
  target_compile_definitions(fuzz-${target} PRIVATE FUZZ_TARGET=${target})
  target_include_directories(fuzz-${target} PRIVATE ../..)
  target_link_libraries(fuzz-${target} PRIVATE gpulab_sim_device)
  target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
endforeach()
