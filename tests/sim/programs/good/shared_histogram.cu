// expect: clean
// A privatised histogram: plain stores, then atomics, then plain loads on the same shared bins, separated by barriers.
#include <cstdio>
#include <vector>

__global__ void histogram(const unsigned char* data, int n, unsigned* bins) {
  __shared__ unsigned local[256];
  for (int b = threadIdx.x; b < 256; b += blockDim.x) local[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&local[data[i]], 1u);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x)
    if (local[b]) atomicAdd(&bins[b], local[b]);
}

int main() {
  const int n = 20011;
  std::vector<unsigned char> h(n);
  unsigned want[256] = {}, got[256], *bins;
  for (int i = 0; i < n; i++) want[h[i] = i * i % 251]++;
  unsigned char* data;
  cudaMalloc(&data, n);
  cudaMalloc(&bins, sizeof got);
  cudaMemcpy(data, h.data(), n, cudaMemcpyHostToDevice);
  cudaMemset(bins, 0, sizeof got);
  histogram<<<6, 96>>>(data, n, bins);
  cudaMemcpy(got, bins, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(data);
  cudaFree(bins);
  bool ok = true;
  for (int b = 0; b < 256; b++) ok = ok && got[b] == want[b];
  ok = ok && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
