// expect: clean
// Work is not done when the call returns, polling ends, and the host may use the rest of a pinned buffer meanwhile.
#include <atomic>
#include <cstdio>

__global__ void waitForHost(volatile int* flag, int* out) {
  while (*flag == 0) continue;
  *out = 7;
}

__global__ void signalHost(volatile int* flag) { *flag = 2; }

int main() {
  int *pinned, *data;
  cudaHostAlloc(&pinned, 64 * sizeof(int), cudaHostAllocMapped);
  cudaMalloc(&data, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaEvent_t done;
  cudaEventCreate(&done);
  volatile int* flag = pinned;
  *flag = 0;

  waitForHost<<<1, 1, 0, stream>>>(flag, data);
  cudaMemcpyAsync(pinned + 1, data, sizeof(int), cudaMemcpyDeviceToHost, stream);
  cudaEventRecord(done, stream);
  bool ok = cudaStreamQuery(stream) == cudaErrorNotReady && cudaGetLastError() == cudaSuccess;
  std::FILE* zeros = std::fopen("/dev/zero", "rb");
  std::setvbuf(zeros, nullptr, _IONBF, 0);
  ok = ok && std::fread(pinned + 32, sizeof(int), 32, zeros) == 32;
  std::fclose(zeros);
  *flag = 1;
  while (cudaEventQuery(done) == cudaErrorNotReady) continue;
  ok = ok && pinned[1] == 7;

  // The host waits for both of these without calling the runtime.
  signalHost<<<1, 1, 0, stream>>>(flag);
  while (*flag != 2) continue;
  static std::atomic<bool> called;
  cudaLaunchHostFunc(
      stream, [](void*) { called = true; }, nullptr);
  while (!called) continue;

  cudaFree(data);
  cudaFreeHost(pinned);
  std::puts(ok ? "ok" : "wrong");
}
