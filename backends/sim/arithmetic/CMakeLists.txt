add_library(gpulab_sim_arithmetic STATIC
  approximate.cpp
  bitwise.cpp
  comparison.cpp
  conversion.cpp
  float_format.cpp
  floating.cpp
  integer.cpp
  library.cpp
  matrix.cpp
  narrow.cpp
  opcode.cpp
  operation.cpp
  special_functions.cpp
  texture.cpp
  video.cpp)
target_include_directories(gpulab_sim_arithmetic PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_compile_features(gpulab_sim_arithmetic PUBLIC cxx_std_20)
set_target_properties(gpulab_sim_arithmetic PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# The lane loops vectorise only at -O3, and only if arithmetic may neither trap nor set errno. Contraction would make
# results depend on the host. Debug information for thousands of tiny functions would double the time to compile.
target_compile_options(gpulab_sim_arithmetic PRIVATE
  $<$<NOT:$<CONFIG:Debug>>:-O3 -g0> -fno-trapping-math -fno-math-errno -ffp-contract=off)
set_target_properties(gpulab_sim_arithmetic PROPERTIES UNITY_BUILD "${GPULAB_UNITY_BUILD}" UNITY_BUILD_BATCH_SIZE 0)
