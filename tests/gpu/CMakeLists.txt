set(suite async_copy_test.cu cache_test.cu devices_test.cu matrix_tile_test.cu memory_test.cu plain_test.cu
    queues_test.cu rtc_test.cu warp_test.cu)
list(TRANSFORM suite PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE suite_paths)
gpulab_add_test(layer.every-name-is-tested "${CMAKE_CURRENT_SOURCE_DIR}/every-name-is-tested"
                "${PROJECT_SOURCE_DIR}/src/gpu" "${CMAKE_CURRENT_SOURCE_DIR}/suite.h" ${suite_paths})

# A vendor's compiler does not search where doctest is, unless that is a system folder.
get_target_property(doctest_folders doctest::doctest INTERFACE_INCLUDE_DIRECTORIES)
list(REMOVE_ITEM doctest_folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(TRANSFORM doctest_folders PREPEND "-I")

# Every supported toolkit knows these. ./dev release-check has newer ones.
set(cuda_samples 75 90)
set(hip_samples gfx90a gfx1030)

foreach(backend IN LISTS GPULAB_FOUND_BACKENDS)
  gpulab_add_executable(${backend}-layer BACKEND ${backend} SOURCES ${suite} OBJECTS $<TARGET_OBJECTS:doctest_main>
                        OPTIONS ${doctest_folders} ${GPULAB_WARNINGS})
  add_dependencies(${backend}-layer doctest_main)
  set(layer "${CMAKE_CURRENT_BINARY_DIR}/bin/${backend}-layer")
  if(backend STREQUAL "sim")
    foreach(lanes 32 64)
      gpulab_add_test(sim.layer-${lanes} "${CMAKE_CURRENT_SOURCE_DIR}/run-in-simulator" ${lanes} "${layer}")
    endforeach()
  else()
    gpulab_add_device_test(${backend} layer "${layer}")
    foreach(script zero-cost matrix-instructions)
      gpulab_add_test(${backend}.${script} "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${backend}
                      "${PROJECT_BINARY_DIR}/lib/gpulab/${backend}" ${${backend}_samples})
    endforeach()
  endif()

  # Each prints what its first line says. They build for every backend, whichever vendor they were written for.
  foreach(program textbook_hello textbook_cuda textbook_hip failed_check)
    gpulab_add_executable(${backend}-${program} BACKEND ${backend} SOURCES programs/${program}.cu
                          OPTIONS ${GPULAB_WARNINGS})
    gpulab_add_device_test(${backend} ${program} "${CMAKE_CURRENT_SOURCE_DIR}/expect-output"
                           "${CMAKE_CURRENT_SOURCE_DIR}/programs/${program}.cu"
                           "${CMAKE_CURRENT_BINARY_DIR}/bin/${backend}-${program}")
  endforeach()
endforeach()

if(cuda IN_LIST GPULAB_FOUND_BACKENDS)
  gpulab_add_test(cuda.hip-with-libcudacxx "${PROJECT_BINARY_DIR}/lib/gpulab/cuda/compile" object
                  "${CMAKE_CURRENT_SOURCE_DIR}/programs/hip_with_libcudacxx.cu" hip_with_libcudacxx.o)
endif()

if(hip IN_LIST GPULAB_FOUND_BACKENDS)
  gpulab_add_test(hip.drop-in "${CMAKE_CURRENT_SOURCE_DIR}/drop-in" "${PROJECT_BINARY_DIR}/lib/gpulab/hip" gfx90a)
endif()

if(sim IN_LIST GPULAB_FOUND_BACKENDS)
  foreach(target gfx90a gfx942)
    gpulab_add_test(sim.mfma-layout.${target} "${gpulab}" run "${CMAKE_CURRENT_SOURCE_DIR}/programs/mfma_layout.cu"
                    --warp-size 64 -D __${target}__)
  endforeach()
endif()
