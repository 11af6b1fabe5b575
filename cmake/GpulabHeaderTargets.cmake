# gpulab::cuda and gpulab::hip: the layer's headers alone, for projects that drive the vendor's compiler themselves.

get_property(_gpulab_prefix GLOBAL PROPERTY GPULAB_PREFIX)
foreach(_gpulab_backend cuda hip)
  if(NOT TARGET gpulab::${_gpulab_backend})
    add_library(gpulab::${_gpulab_backend} INTERFACE IMPORTED GLOBAL)
    target_include_directories(gpulab::${_gpulab_backend} INTERFACE
                               "${_gpulab_prefix}/include" "${_gpulab_prefix}/lib/gpulab/${_gpulab_backend}/include")
  endif()
endforeach()
