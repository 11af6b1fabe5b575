file(GLOB catalogues CONFIGURE_DEPENDS zh/*.po)
add_custom_command(
  OUTPUT zh.inc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/zh -DOUTPUT=zh.inc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${catalogues}
  VERBATIM)

add_library(gpulab_language STATIC language.cpp phrase.cpp ${CMAKE_CURRENT_BINARY_DIR}/zh.inc)
target_include_directories(gpulab_language PUBLIC ../.. PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gpulab_language PUBLIC fmt::fmt)
target_compile_options(gpulab_language PRIVATE -O0)
if(fmt_VERSION VERSION_LESS 9) # There, format.h may not come after code that has used core.h alone, as in a unity build.
  target_compile_options(gpulab_language PUBLIC "SHELL:-include fmt/format.h")
endif()
