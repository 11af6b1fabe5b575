file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpulab_course STATIC ${sources})
target_link_libraries(gpulab_course PUBLIC gpulab_process gpulab_report fmt::fmt PRIVATE tomlplusplus::tomlplusplus pthread PNG::PNG)
gpulab_compile_quickly(gpulab_course)
