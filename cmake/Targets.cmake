# How the libraries and programs of the host are built.

# For code that is not hot. Most of its build is spent reading the same headers again and optimising, and that is a
# student's waiting time: so its files are compiled together, at -O0 or the level given.
function(gpulab_compile_quickly target)
  target_compile_options(${target} PRIVATE -O0 ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GPULAB_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Adds a static library of the .cpp files that match the patterns.
function(gpulab_add_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} STATIC ${sources})
  gpulab_compile_quickly(${name})
endfunction()
