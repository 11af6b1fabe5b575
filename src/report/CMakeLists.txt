file(GLOB_RECURSE data_files CONFIGURE_DEPENDS data/*)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/data -DOUTPUT=embedded_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${data_files}
  VERBATIM)

gpulab_add_library(gpulab_report */*.cpp)
target_sources(gpulab_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_link_libraries(gpulab_report PUBLIC gpulab_base gpulab_schema)
