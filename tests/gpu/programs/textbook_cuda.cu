// Exits with 0 and prints: ^sum 1498500, error 0$
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <stdio.h>

__constant__ float factor;

__global__ void scale(float* values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= __half2float(__float2half(factor)) * __bfloat162float(__float2bfloat16(1.0f));
}

int main() {
  const int n = 1000;
  float three = 3, *host, *device;
  struct cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  cudaMallocHost((void**)&host, n * sizeof(float));
  cudaMalloc((void**)&device, n * sizeof(float));
  for (int i = 0; i < n; ++i) host[i] = i;

  cudaMemcpyToSymbol(factor, &three, sizeof three);
  cudaMemcpyAsync(device, host, n * sizeof(float), cudaMemcpyHostToDevice, 0);
  scale<<<n / properties.warpSize + 1, properties.warpSize>>>(device, n);
  cudaMemcpy(host, device, n * sizeof(float), cudaMemcpyDeviceToHost);

  float sum = 0;
  for (int i = 0; i < n; ++i) sum += host[i];
  cudaFree(device);
  cudaFreeHost(host);
  cudaError_t error = cudaGetLastError();
  printf("sum %.0f, error %d\n", sum, error);
  return error == cudaSuccess ? 0 : 1;
}
