# What other projects get, through add_subdirectory, FetchContent or find_package(gpulab).

include(CMakePackageConfigHelpers)
include(cmake/GpulabHeaderTargets.cmake)

foreach(file gpulabConfig.cmake GpulabPrograms.cmake GpulabHeaderTargets.cmake)
  configure_file(cmake/${file} lib/cmake/gpulab/${file} COPYONLY)
  gpulab_install_staged(lib/cmake/gpulab/${file})
endforeach()
write_basic_package_version_file(lib/cmake/gpulab/gpulabConfigVersion.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
gpulab_install_staged(lib/cmake/gpulab/gpulabConfigVersion.cmake)
install(FILES LICENSE DESTINATION share/doc/gpulab)
