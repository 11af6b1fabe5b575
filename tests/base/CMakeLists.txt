add_subdirectory(language)

file(GLOB sources CONFIGURE_DEPENDS source/*.cpp system/*.cpp text/*.cpp toml/*.cpp)
add_executable(base_tests ${sources})
target_link_libraries(base_tests PRIVATE doctest_main gpulab_base)
gpulab_compile_quickly(base_tests)
gpulab_add_test(base.unit base_tests)
