# The system libraries that the course needs.

macro(_gpulab_require name debian_package)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages ${debian_package})
  endif()
endmacro()

set(missing_packages "")
_gpulab_require(CLI11 libcli11-dev 2)
_gpulab_require(doctest doctest-dev 2.4)
_gpulab_require(fmt libfmt-dev 8)
_gpulab_require(LibArchive libarchive-dev 3.3)
_gpulab_require(nlohmann_json nlohmann-json3-dev 3.10)
_gpulab_require(PNG libpng-dev 1.6)
_gpulab_require(tomlplusplus libtomlplusplus-dev 3)
find_library(CCTZ_LIBRARY cctz) # Time zones, which GCC 11's <chrono> lacks.
if(NOT CCTZ_LIBRARY)
  list(APPEND missing_packages libcctz-dev)
endif()
if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "These libraries are missing (by their Debian names): ${missing_packages}\n"
                      "./dev build installs them. For the layer alone, set GPULAB_BUILD_COURSE=OFF.")
endif()
