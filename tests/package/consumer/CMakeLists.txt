# A project of someone else's that uses the layer.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(GPULAB_URL)
  include(FetchContent)
  FetchContent_Declare(gpulab GIT_REPOSITORY "${GPULAB_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(gpulab)
else()
  find_package(gpulab 0.1 REQUIRED)
endif()

foreach(backend IN LISTS GPULAB_FOUND_BACKENDS)
  gpulab_add_executable(square-${backend} BACKEND ${backend} SOURCES square.cu)
endforeach()

# The other way: CMake's own CUDA support, with the layer as headers.
if(cuda IN_LIST GPULAB_FOUND_BACKENDS AND GPULAB_NVCC)
  set(CMAKE_CUDA_COMPILER "${GPULAB_NVCC}")
  set(CMAKE_CUDA_ARCHITECTURES 75)
  set(CMAKE_CUDA_STANDARD 17)
  enable_language(CUDA)
  add_executable(square-native square.cu)
  target_link_libraries(square-native PRIVATE gpulab::cuda)
endif()
