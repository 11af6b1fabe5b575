set(remedy "Install the CUDA toolkit (11.8 to 13) from NVIDIA, or set GPULAB_NVCC to its nvcc.")
find_program(GPULAB_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
if(NOT EXISTS "${GPULAB_NVCC}")
  set(missing "There is no nvcc. ${remedy}")
  return()
endif()
# 7.5 is the oldest that CUDA 13 supports. Newer GPUs compile its PTX, and the gpulab command builds for the installed
# GPU.
set(GPULAB_CUDA_ARCHITECTURES 75 CACHE STRING "The NVIDIA architectures that CMake builds for")

execute_process(COMMAND "${GPULAB_NVCC}" --version OUTPUT_VARIABLE version)
string(REGEX MATCH "[0-9]+\\.[0-9]+" version "${version}")
execute_process(COMMAND "${GPULAB_NVCC}" --list-gpu-arch OUTPUT_VARIABLE known)
string(REGEX MATCHALL "[0-9]+" known "0 ${known}")
list(SORT known COMPARE NATURAL)
list(GET known -1 newest)
# nvcc may be a wrapper, so ask it where its libraries are.
execute_process(COMMAND "${GPULAB_NVCC}" --dryrun program.o ERROR_VARIABLE steps OUTPUT_QUIET)
set(library_folder /usr/lib)
if(steps MATCHES "LIBRARIES=[^\n]*\"-L([^\"\n]*)\" *\n")
  file(REAL_PATH "${CMAKE_MATCH_1}" library_folder)
endif()

list(JOIN GPULAB_CUDA_ARCHITECTURES " " architectures)
gpulab_write_config(cuda compiler "${GPULAB_NVCC}" architectures "${architectures}" newest_architecture ${newest}
                    library_folder "${library_folder}")
gpulab_try_backend(cuda)
if(trial_error)
  set(missing "${GPULAB_NVCC} does not work (${trial_error}). ${remedy}")
else()
  set(found "nvcc ${version} for ${architectures} (${GPULAB_NVCC})")
endif()
