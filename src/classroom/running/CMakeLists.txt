file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpulab_running STATIC ${sources})
target_link_libraries(gpulab_running PUBLIC gpulab_sandbox PRIVATE nlohmann_json::nlohmann_json "${NETTLE_LIBRARY}")
gpulab_compile_quickly(gpulab_running)
