# Every folder with a lab.toml is a lab. course.toml gives their order.
gpulab_stage(. share/gpulab/labs *)

file(GLOB descriptions CONFIGURE_DEPENDS */*/lab.toml)
foreach(description IN LISTS descriptions)
  cmake_path(GET description PARENT_PATH folder)
  cmake_path(GET folder FILENAME lab)
  gpulab_add_judge(${lab} "${folder}" "${PROJECT_BINARY_DIR}/lib/gpulab/labs/${lab}")
  add_dependencies(course ${lab}-judge)
  install(TARGETS ${lab}-judge DESTINATION lib/gpulab/labs/${lab})
  gpulab_install_staged(lib/gpulab/labs/${lab}/entries.o)
  set_property(GLOBAL APPEND PROPERTY GPULAB_LAB_FOLDERS "${folder}")
endforeach()
