add_subdirectory(sandbox)
add_subdirectory(running)

file(GLOB sources CONFIGURE_DEPENDS *.cpp gradescope/*.cpp intake/*.cpp lms/*.cpp output/*.cpp packing/*.cpp similarity/*.cpp)
add_library(gpulab_classroom STATIC ${sources})
target_link_libraries(gpulab_classroom PUBLIC gpulab_course gpulab_running PRIVATE LibArchive::LibArchive "${CCTZ_LIBRARY}")
gpulab_compile_quickly(gpulab_classroom)
