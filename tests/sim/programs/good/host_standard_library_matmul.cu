// expect: clean
// A tiled matrix product driven by modern host C++: vector, unique_ptr owning device memory, random, chrono and
// iostream.
#include <chrono>
#include <iostream>
#include <memory>
#include <random>
#include <vector>

const int n = 50, tile = 16;

__global__ void multiply(const int* a, const int* b, int* c) {
  __shared__ int sa[tile][tile], sb[tile][tile];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * tile + y, col = blockIdx.x * tile + x, sum = 0;
  for (int k = 0; k < n; k += tile) {
    sa[y][x] = row < n && k + x < n ? a[row * n + k + x] : 0;
    sb[y][x] = col < n && k + y < n ? b[(k + y) * n + col] : 0;
    __syncthreads();
    for (int j = 0; j < tile; j++) sum += sa[y][j] * sb[j][x];
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

struct DeviceFree {
  void operator()(int* p) const { cudaFree(p); }
};

std::unique_ptr<int, DeviceFree> upload(const std::vector<int>& v) {
  int* p = nullptr;
  cudaMalloc(&p, v.size() * sizeof(int));
  cudaMemcpy(p, v.data(), v.size() * sizeof(int), cudaMemcpyHostToDevice);
  return std::unique_ptr<int, DeviceFree>(p);
}

int main() {
  std::mt19937 random(1);
  std::vector<int> a(n * n), b(n * n), got(n * n), want(n * n);
  for (int i = 0; i < n * n; i++) a[i] = random() % 10, b[i] = random() % 10;
  auto da = upload(a), db = upload(b), dc = upload(got);
  auto start = std::chrono::steady_clock::now();
  multiply<<<dim3(4, 4), dim3(tile, tile)>>>(da.get(), db.get(), dc.get());
  cudaDeviceSynchronize();
  std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  std::cout << "took " << took.count() << " ms\n";
  cudaMemcpy(got.data(), dc.get(), got.size() * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n * n; i++)
    for (int k = 0; k < n; k++) want[i] += a[i / n * n + k] * b[k * n + i % n];
  bool ok = got == want && cudaGetLastError() == cudaSuccess;
  std::cout << (ok ? "ok" : "wrong") << std::endl;
  return ok ? 0 : 1;
}
