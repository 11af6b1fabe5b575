#include <gpu/gpu.h>

#include "lab.h"

// Coordinates from 0 to 1, on pitched memory in place of an array.
__global__ void resizeKernel(gpuTextureObject_t image, float* out, int rows, int columns) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < rows * columns; i += gridDim.x * blockDim.x) {
    int row = i / columns, column = i % columns;
    out[i] = tex2D<float>(image, (column + 0.5f) / columns, (row + 0.5f) / rows);
  }
}

void resizeImage(const float* in, int inRows, int inColumns, float* out, int outRows, int outColumns) {
  float* pixels = nullptr;
  size_t pitch = 0, rowBytes = inColumns * sizeof(float);
  GPU_CHECK(gpuMallocPitch(&pixels, &pitch, rowBytes, inRows));
  GPU_CHECK(gpuMemcpy2D(pixels, pitch, in, rowBytes, rowBytes, inRows, gpuMemcpyDeviceToDevice));

  gpuResourceDesc resource{};
  resource.resType = gpuResourceTypePitch2D;
  resource.res.pitch2D = {pixels, gpuCreateChannelDesc<float>(), size_t(inColumns), size_t(inRows), pitch};
  gpuTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = gpuAddressModeClamp;
  sampling.filterMode = gpuFilterModeLinear;
  sampling.normalizedCoords = 1;
  gpuTextureObject_t image{};
  GPU_CHECK(gpuCreateTextureObject(&image, &resource, &sampling, nullptr));

  resizeKernel<<<24, 128>>>(image, out, outRows, outColumns);
  GPU_CHECK(gpuDeviceSynchronize());
  GPU_CHECK(gpuDestroyTextureObject(image));
  GPU_CHECK(gpuFree(pixels));
}
