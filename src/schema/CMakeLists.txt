gpulab_add_library(gpulab_schema *.cpp)
target_link_libraries(gpulab_schema PUBLIC gpulab_language nlohmann_json::nlohmann_json)
