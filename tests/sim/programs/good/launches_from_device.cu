// expect: clean
#include <cstdio>

struct Span {
  char tag;
  int* start;
  int count;
};

template <int Value>
__global__ void fill(Span span) {
  if (threadIdx.x < span.count) span.start[threadIdx.x] = Value + span.tag;
}

__global__ void divide(Span span) {
  if (span.count <= 32) {
    fill<2><<<1, 32>>>(span);
    return;
  }
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  const int half = span.count / 2;
  divide<<<1, 1, 0, stream>>>({span.tag, span.start, half});
  divide<<<1, 1>>>({span.tag, span.start + half, span.count - half});
  cudaStreamDestroy(stream);
}

__global__ void addUp(int* data, int count) {
  for (int at = 1; at < count; ++at) data[0] += data[at];
}

__global__ void start(int* data, int count) {
  addUp<<<1, 1, 0, cudaStreamTailLaunch>>>(data, count);
  divide<<<1, 1>>>({1, data, count});
}

int main() {
  int *data, sum = 0;
  cudaMalloc(&data, 300 * sizeof(int));
  start<<<1, 1>>>(data, 300);
  cudaMemcpy(&sum, data, sizeof sum, cudaMemcpyDeviceToHost);
  cudaFree(data);
  puts(sum == 900 ? "ok" : "wrong");
}
