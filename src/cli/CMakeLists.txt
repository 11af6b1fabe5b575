add_executable(gpulab
  bench_command.cpp
  check_command.cpp
  command.cpp
  explain_command.cpp
  hint_command.cpp
  html_option.cpp
  list_command.cpp
  main.cpp
  options.cpp
  print.cpp
  profile_command.cpp
  run_command.cpp
  start_command.cpp
  verify_command.cpp)
target_link_libraries(gpulab PRIVATE gpulab_course CLI11::CLI11)
set_source_files_properties(command.cpp PROPERTIES COMPILE_DEFINITIONS GPULAB_VERSION="${PROJECT_VERSION}")
gpulab_compile_quickly(gpulab)
set_target_properties(gpulab PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS gpulab DESTINATION bin)
add_dependencies(course gpulab)
