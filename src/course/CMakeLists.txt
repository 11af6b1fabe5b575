add_library(gpulab_course STATIC
  bench.cpp
  catalogue.cpp
  check.cpp
  compiler.cpp
  files.cpp
  json_output.cpp
  judge.cpp
  libraries.cpp
  limits.cpp
  mistakes.cpp
  run.cpp
  sanitize.cpp
  target.cpp
  toml_table.cpp
  verify.cpp
  workspace.cpp)
target_link_libraries(gpulab_course PUBLIC gpulab_process gpulab_report fmt::fmt PRIVATE tomlplusplus::tomlplusplus)
gpulab_compile_quickly(gpulab_course)
