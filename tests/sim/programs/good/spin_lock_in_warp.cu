// expect: clean
// A spin lock of atomicCAS and __threadfence contended by the lanes of a warp and by two blocks; it needs independent
// thread scheduling (sm_70+).
#include <cstdio>

struct Log {
  int lock, count, order[64];
};

__global__ void append(Log* log) {
  while (atomicCAS(&log->lock, 0, 1) != 0) {
  }
  __threadfence();  // acquire
  int slot = log->count;
  log->order[slot] = blockIdx.x * blockDim.x + threadIdx.x;
  log->count = slot + 1;
  __threadfence();  // release
  atomicExch(&log->lock, 0);
}

int main() {
  Log h, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  append<<<2, 32>>>(d);
  cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  unsigned long long seen = 0;
  for (int id : h.order) seen |= 1ULL << (id & 63);
  bool ok = h.lock == 0 && h.count == 64 && seen == ~0ULL;
  ok = ok && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
