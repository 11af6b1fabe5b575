#include <gpu/gpu.h>

#include "lab.h"

// A step of one pixel in out is a step of (stepX, stepY) in the image.
__global__ void resizeKernel(gpuTextureObject_t image, float* out, int rows, int columns, float stepX, float stepY) {
  // TODO: find this thread's pixel of out, and fetch its value with one tex2D<float>(image, x, y).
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
  // TODO: say that the resource is an array, and which.

  gpuTextureDesc sampling{};
  // TODO: say what happens at the edges, along both axes, and between pixels.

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

  // TODO: once the kernel has finished, destroy the texture and free the array.
}
