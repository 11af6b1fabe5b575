gpulab_stage(. lib/gpulab/sim compile unsupported.awk cuda_names.txt section_ends.s include/*)
find_package(Threads REQUIRED)
add_subdirectory(arithmetic)

# Each part is compiled as one file: that is most of a student's first build, and it lets the hot paths inline.
function(gpulab_add_sim_part name optimization)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC include)
  target_link_libraries(${name} PUBLIC gpulab_sim_arithmetic gpulab_language Threads::Threads)
  target_compile_options(${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:${optimization}>)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                           UNITY_BUILD ${GPULAB_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

gpulab_add_sim_part(gpulab_sim_ptx -O1 ptx)
gpulab_add_sim_part(gpulab_sim_machine "-O2;-ftree-vectorize" machine checks)
gpulab_add_sim_part(gpulab_sim_runtime -O1 runtime)
target_link_libraries(gpulab_sim_machine PUBLIC gpulab_sim_ptx)
target_link_libraries(gpulab_sim_runtime PUBLIC gpulab_sim_machine nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

add_library(gpulab_sim SHARED $<TARGET_OBJECTS:gpulab_sim_runtime>)
target_link_libraries(gpulab_sim PRIVATE gpulab_sim_machine ${CMAKE_DL_LIBS})
target_link_options(gpulab_sim PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
set_target_properties(gpulab_sim PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/gpulab/sim")
set_property(GLOBAL PROPERTY GPULAB_RUNTIME_sim gpulab_sim)
install(TARGETS gpulab_sim LIBRARY DESTINATION lib/gpulab/sim)

# Any of the headers may be in them, and they hold their own paths, so an installed tree makes its own.
set(staged "${PROJECT_BINARY_DIR}/lib/gpulab/sim")
file(GLOB_RECURSE headers "${staged}/include/*" "${staged}/../cuda/include/*" "${PROJECT_BINARY_DIR}/include/*")
add_custom_command(OUTPUT "${staged}/precompiled/stamp" COMMAND "${staged}/compile" precompile
                   DEPENDS "${staged}/compile" "${staged}/config" ${headers}
                   COMMENT "Precompiling the simulator's headers" VERBATIM)
add_custom_target(sim-precompiled DEPENDS "${staged}/precompiled/stamp")
add_dependencies(gpulab_sim sim-precompiled)
install(CODE [[
  if("$ENV{DESTDIR}" STREQUAL "")
    execute_process(COMMAND "${CMAKE_INSTALL_PREFIX}/lib/gpulab/sim/compile" precompile)
  endif()]])
