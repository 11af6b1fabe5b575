# Builds .cu files through a backend's `compile`. Part of the installed package; see docs/layer.md.

# gpulab_add_object(OBJECT BACKEND name SOURCE file [ARCHITECTURE name] [OPTIONS flags...]) makes a rule for the object
# file OBJECT.
function(gpulab_add_object object)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BACKEND;SOURCE;ARCHITECTURE" "OPTIONS")
  _gpulab_script(${arg_BACKEND} script needs)
  cmake_path(ABSOLUTE_PATH arg_SOURCE NORMALIZE)
  cmake_path(GET arg_SOURCE FILENAME name)
  cmake_path(GET object PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  if(arg_ARCHITECTURE)
    list(PREPEND script "${CMAKE_COMMAND}" -E env GPULAB_ARCHITECTURES=${arg_ARCHITECTURE})
  endif()
  add_custom_command(
    OUTPUT "${object}"
    COMMAND ${script} object "${arg_SOURCE}" "${object}" ${arg_OPTIONS} -MD -MF "${object}.d"
    DEPENDS "${arg_SOURCE}" ${needs}
    DEPFILE "${object}.d"
    COMMENT "Compiling ${name} for ${arg_BACKEND}"
    VERBATIM)
endfunction()

# gpulab_add_executable(TARGET BACKEND name SOURCES files... [OPTIONS flags...] [OBJECTS files...]
#                       [LINK_OPTIONS flags...] [OUTPUT program])
# The program is OUTPUT, or else bin/TARGET in the current build folder.
function(gpulab_add_executable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BACKEND;OUTPUT" "SOURCES;OPTIONS;OBJECTS;LINK_OPTIONS")
  _gpulab_script("${arg_BACKEND}" script needs)
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/bin/${target}")
  endif()
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")

  if(arg_BACKEND STREQUAL "sim")
    list(APPEND arg_OPTIONS --counters) # Estimated times need the optimised build.
  endif()
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(GET source FILENAME name)
    list(LENGTH arg_OBJECTS number)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.objects/${number}-${name}.o")
    gpulab_add_object("${object}" BACKEND ${arg_BACKEND} SOURCE "${source}" OPTIONS ${arg_OPTIONS})
    list(APPEND arg_OBJECTS "${object}")
  endforeach()
  get_property(runtime GLOBAL PROPERTY GPULAB_RUNTIME_${arg_BACKEND})
  add_custom_command(
    OUTPUT "${arg_OUTPUT}"
    COMMAND "${script}" link "${arg_OUTPUT}" ${arg_OBJECTS} ${arg_LINK_OPTIONS}
    DEPENDS ${arg_OBJECTS} ${needs}
    COMMENT "Linking ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${arg_OUTPUT}")
  if(runtime)
    add_dependencies(${target} ${runtime})
  endif()
endfunction()

function(_gpulab_script backend script_variable needs_variable)
  get_property(prefix GLOBAL PROPERTY GPULAB_PREFIX)
  set(folder "${prefix}/lib/gpulab/${backend}")
  if(NOT backend MATCHES "^(cuda|hip|sim)$")
    message(FATAL_ERROR "BACKEND must be cuda, hip or sim, not '${backend}'")
  elseif(EXISTS "${folder}/missing")
    file(READ "${folder}/missing" remedy)
    message(FATAL_ERROR "gpulab has no ${backend} backend. ${remedy}")
  endif()
  set(${script_variable} "${folder}/compile" PARENT_SCOPE)
  set(needs "${folder}/compile" "${folder}/config")
  if(backend STREQUAL "sim" AND TARGET sim-precompiled) # In gpulab's own build, which makes `compile` first.
    set(needs gpulab_sim_compile_program sim-precompiled "${folder}/config")
  endif()
  set(${needs_variable} ${needs} PARENT_SCOPE)
endfunction()
