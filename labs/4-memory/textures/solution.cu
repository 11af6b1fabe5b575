#include <gpu/gpu.h>

#include "lab.h"

// A step of one pixel in out is a step of (stepX, stepY) in the image.
__global__ void resizeKernel(gpuTextureObject_t image, float* out, int rows, int columns, float stepX, float stepY) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || column >= columns) return;
  out[row * columns + column] = tex2D<float>(image, (column + 0.5f) * stepX, (row + 0.5f) * stepY);
}

// The caller frees the array.
gpuArray_t copyToArray(const float* pixels, int rows, int columns) {
  gpuChannelFormatDesc format = gpuCreateChannelDesc<float>();
  gpuArray_t array = nullptr;
  GPU_CHECK(gpuMallocArray(&array, &format, columns, rows));
  size_t rowBytes = columns * sizeof(float);
  GPU_CHECK(gpuMemcpy2DToArray(array, 0, 0, pixels, rowBytes, rowBytes, rows, gpuMemcpyDeviceToDevice));
  return array;
}

// The caller destroys the texture.
gpuTextureObject_t makeTexture(gpuArray_t array) {
  gpuResourceDesc resource{};
  resource.resType = gpuResourceTypeArray;
  resource.res.array.array = array;

  gpuTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = gpuAddressModeClamp;
  sampling.filterMode = gpuFilterModeLinear;

  gpuTextureObject_t texture{};
  GPU_CHECK(gpuCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

void resizeImage(const float* in, int inRows, int inColumns, float* out, int outRows, int outColumns) {
  gpuArray_t array = copyToArray(in, inRows, inColumns);
  gpuTextureObject_t image = makeTexture(array);

  dim3 block(16, 16);
  dim3 grid((outColumns + block.x - 1) / block.x, (outRows + block.y - 1) / block.y);
  float stepX = static_cast<float>(inColumns) / outColumns;
  float stepY = static_cast<float>(inRows) / outRows;
  resizeKernel<<<grid, block>>>(image, out, outRows, outColumns, stepX, stepY);
  GPU_CHECK(gpuGetLastError());

  GPU_CHECK(gpuDeviceSynchronize());  // The texture must outlive the kernel.
  GPU_CHECK(gpuDestroyTextureObject(image));
  GPU_CHECK(gpuFreeArray(array));
}
