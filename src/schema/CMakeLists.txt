gpulab_add_library(gpulab_schema *.cpp)
target_link_libraries(gpulab_schema PUBLIC gpulab_system nlohmann_json::nlohmann_json)
