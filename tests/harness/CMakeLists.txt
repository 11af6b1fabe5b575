set(fixture "${CMAKE_CURRENT_BINARY_DIR}/fixture")
gpulab_add_judge(fixture "${CMAKE_CURRENT_SOURCE_DIR}/fixture" "${fixture}")

set(judge "${PROJECT_SOURCE_DIR}/src/harness/judge")
file(GLOB sources CONFIGURE_DEPENDS judge/*.cpp protocol/*.cpp "${judge}/*.cpp")
list(FILTER sources EXCLUDE REGEX "/judge_main.cpp$")
add_executable(harness_tests ${sources})
find_package(Threads REQUIRED)
target_link_libraries(harness_tests PRIVATE doctest_main gpulab_course Threads::Threads)
target_compile_definitions(harness_tests PRIVATE FIXTURE_FOLDER="${fixture}")
add_dependencies(harness_tests fixture-judge)
gpulab_compile_quickly(harness_tests)
gpulab_add_test(harness.unit harness_tests --test-suite-exclude=device)

foreach(backend IN LISTS GPULAB_FOUND_BACKENDS)
  set(student "${fixture}/${backend}-student.o")
  set(bench_worker "${fixture}/${backend}-bench_worker.o")
  gpulab_add_object("${student}" BACKEND ${backend} SOURCE fixture/student.cu OPTIONS ${GPULAB_WARNINGS})
  gpulab_add_object("${bench_worker}" BACKEND ${backend} SOURCE "${PROJECT_SOURCE_DIR}/src/harness/worker/bench_worker.cu"
                    OPTIONS -I "${PROJECT_SOURCE_DIR}/src" ${GPULAB_WARNINGS})
  gpulab_add_executable(${backend}-fixture-check BACKEND ${backend} LINK_OPTIONS -Xlinker --wrap=main
                        OUTPUT "${fixture}/${backend}-check"
                        OBJECTS "${student}" "${fixture}/entries.o"
                                "${PROJECT_BINARY_DIR}/lib/gpulab/${backend}/check_worker.o")
  gpulab_add_executable(${backend}-fixture-bench BACKEND ${backend} LINK_OPTIONS -Xlinker --wrap=main
                        OUTPUT "${fixture}/${backend}-bench"
                        OBJECTS "${student}" "${fixture}/entries.o" "${bench_worker}")
  add_dependencies(${backend}-fixture-check ${backend}-worker fixture-entries)
  add_dependencies(${backend}-fixture-bench ${backend}-fixture-check)
  gpulab_add_device_test(${backend} harness $<TARGET_FILE:harness_tests> --test-suite=device)
endforeach()
