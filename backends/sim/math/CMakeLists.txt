# The device loads this at a program's first library call, because loading OpenBLAS would slow down every other program.
add_library(gpulab_sim_math MODULE compute.cpp factorisations.cpp linear_algebra.cpp random_numbers.cpp
                                  sparse_product.cpp transforms.cpp)
target_include_directories(gpulab_sim_math PRIVATE .. ../include)
target_link_libraries(gpulab_sim_math PRIVATE ${OPENBLAS_LIBRARY} Eigen3::Eigen)
target_compile_features(gpulab_sim_math PRIVATE cxx_std_20)
target_compile_options(gpulab_sim_math PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
target_link_options(gpulab_sim_math PRIVATE LINKER:--no-undefined)
set_target_properties(gpulab_sim_math PROPERTIES CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${staged}")
install(TARGETS gpulab_sim_math LIBRARY DESTINATION lib/gpulab/sim)
