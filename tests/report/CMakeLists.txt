find_package(doctest REQUIRED)
find_package(fmt 8 REQUIRED)

add_executable(report_tests
  explain_test.cpp
  finding_text_test.cpp
  html_page_test.cpp
  main.cpp
  profile_test.cpp
  sim_report_test.cpp)
target_link_libraries(report_tests PRIVATE gpulab_report doctest::doctest fmt::fmt)
gpulab_compile_quickly(report_tests)
gpulab_add_test(report.unit report_tests)

add_executable(report_sample_page sample_page.cpp)
target_link_libraries(report_sample_page PRIVATE gpulab_report)
gpulab_add_test(report.browser ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.sh $<TARGET_FILE:report_sample_page>)
set_tests_properties(report.browser PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 180)
