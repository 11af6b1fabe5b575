# What the command and the judges share.
add_library(gpulab_process STATIC interrupt.cpp job.cpp probe.cpp process.cpp process_group.cpp)
target_include_directories(gpulab_process PUBLIC ..)
target_link_libraries(gpulab_process PUBLIC gpulab_language PRIVATE nlohmann_json::nlohmann_json)
gpulab_compile_quickly(gpulab_process)

# Shared, with its main, so that a lab's judge is its test.cpp and little more.
add_library(gpulab_judge SHARED
  array.cpp
  benchmark.cpp
  checked_call.cpp
  compare.cpp
  device.cpp
  exchange.cpp
  judge_main.cpp
  pattern.cpp
  picture.cpp
  provoke.cpp
  references.cpp
  session.cpp
  worker_link.cpp)
target_include_directories(gpulab_judge PUBLIC ..)
target_link_libraries(gpulab_judge PUBLIC doctest::doctest fmt::fmt PRIVATE gpulab_process gpulab_report)
find_package(Threads REQUIRED)
target_link_libraries(gpulab_judge PRIVATE Threads::Threads)
gpulab_compile_quickly(gpulab_judge -O1)
set_source_files_properties(judge_main.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_target_properties(gpulab_judge PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/gpulab")
install(TARGETS gpulab_judge DESTINATION lib/gpulab)

# The worker for timing, and the judges of outside labs, are compiled when they are needed.
gpulab_stage(.. share/gpulab/include harness/*.h harness/worker/*.cu language/language.h report/launch.h
             report/counters.h report/finding.h)
gpulab_stage(. lib/gpulab build-lab)
string(REPLACE "'" "'\\''" compiler "${CMAKE_CXX_COMPILER}")
gpulab_stage_text(lib/gpulab/build-lab.config "compiler='${compiler}'\n")

# From the staged copy, whose lines the simulator knows are not the student's.
set(staged "${PROJECT_BINARY_DIR}/share/gpulab/include")
foreach(backend IN LISTS GPULAB_FOUND_BACKENDS)
  set(folder lib/gpulab/${backend})
  gpulab_add_object("${PROJECT_BINARY_DIR}/${folder}/check_worker.o" BACKEND ${backend} SOURCE "${staged}/harness/worker/check_worker.cu"
                    OPTIONS -I "${staged}" ${GPULAB_WARNINGS})
  add_custom_target(${backend}-worker DEPENDS "${PROJECT_BINARY_DIR}/${folder}/check_worker.o")
  # The simulator's library lies beside its probe, wherever the tree is moved.
  set(link_options "")
  if(backend STREQUAL "sim")
    add_dependencies(sim-worker sim-precompiled)
    set(link_options "-Wl,-rpath,$ORIGIN")
  endif()
  gpulab_add_executable(${backend}-probe BACKEND ${backend} SOURCES worker/probe.cu OPTIONS ${GPULAB_WARNINGS}
                        LINK_OPTIONS ${link_options} OUTPUT "${PROJECT_BINARY_DIR}/${folder}/probe")
  gpulab_install_staged(${folder}/check_worker.o)
  gpulab_install_staged(${folder}/probe)
  add_dependencies(course ${backend}-worker ${backend}-probe)
endforeach()
