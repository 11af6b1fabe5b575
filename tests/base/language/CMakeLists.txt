gpulab_add_test(language.catalogue "${CMAKE_CURRENT_SOURCE_DIR}/catalogue")

add_executable(language_tests labs_test.cpp messages_test.cpp)
target_link_libraries(language_tests PRIVATE doctest_main gpulab_course)
target_compile_definitions(language_tests PRIVATE LABS_FOLDER="${PROJECT_SOURCE_DIR}/labs")
gpulab_compile_quickly(language_tests)
gpulab_add_test(language.unit language_tests --test-suite-exclude=gettext)

find_program(GPULAB_XGETTEXT xgettext)
if(GPULAB_XGETTEXT)
  gpulab_add_test(language.labs language_tests --test-suite=gettext)
else()
  gpulab_skip_test(language.labs "gettext is not installed")
endif()
