foreach(way installed fetched missing-backend)
  gpulab_add_test(package.${way} "${CMAKE_CURRENT_SOURCE_DIR}/use-from-outside" ${way} "${CMAKE_COMMAND}"
                  "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" ${GPULAB_FOUND_BACKENDS})
endforeach()
