find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt 8 REQUIRED)

file(GLOB_RECURSE data_files CONFIGURE_DEPENDS data/*)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/data -DOUTPUT=embedded_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${data_files}
  VERBATIM)

add_library(gpulab_report STATIC
  counters.cpp
  explain.cpp
  finding_text.cpp
  html_page.cpp
  kernel_profile.cpp
  page/finding_section.cpp
  page/html.cpp
  page/kernel_section.cpp
  page/timeline.cpp
  page/warp_pictures.cpp
  palette.cpp
  profile_facts.cpp
  profile_text.cpp
  report_json.cpp
  sim_report.cpp
  source_files.cpp
  suggestion.cpp
  unicode.cpp
  wording.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_compile_features(gpulab_report PUBLIC cxx_std_20)
target_include_directories(gpulab_report PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(gpulab_report PUBLIC gpulab_language nlohmann_json::nlohmann_json)
