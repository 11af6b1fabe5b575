// Memory access patterns whose hardware counters on an H200 are in patterns.csv.
// Each kernel is launched once.
#include <cuda_runtime.h>
#include <stdio.h>

struct Particle {
  float x, y, z, mass, vx, vy;
};

__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void copyUnit(const float* in, float* out) {
  int i = globalIndex();
  out[i] = in[i];
}
__global__ void copyOffset(const float* in, float* out, int offset) {
  int i = globalIndex() + offset;
  out[i] = in[i];
}
__global__ void readStride2(const float* in, float* out) {
  int i = globalIndex();
  out[i] = in[2 * i];
}
__global__ void writeStride32(const float* in, float* out) {
  int i = globalIndex();
  out[32 * i] = in[i];
}
__global__ void readSame(const float* in, float* out) { out[globalIndex()] = in[blockIdx.x]; }
__global__ void readReversed(const float* in, float* out) {
  int i = globalIndex();
  out[i] = in[i ^ 31];
}
__global__ void copyBytes(const char* in, char* out) {
  int i = globalIndex();
  out[i] = in[i];
}
__global__ void copyDoubles(const double* in, double* out) {
  int i = globalIndex();
  out[i] = in[i];
}
__global__ void copyFloat4(const float4* in, float4* out) {
  int i = globalIndex();
  out[i] = in[i];
}
__global__ void readField(const Particle* in, float* out) {
  int i = globalIndex();
  out[i] = in[i].mass;
}
__global__ void copyTail(const float* in, float* out, int n) {
  int i = globalIndex();
  if (i < n) out[i] = in[i];
}

__global__ void copyChunked(const float* in, float* out, int perThread) {
  int first = globalIndex() * perThread;
  for (int k = 0; k < perThread; ++k) out[first + k] = in[first + k];
}

__global__ void copyEvenThenOdd(const float* in, float* out, int rounds) {
  int i = globalIndex();
  for (int k = 0; k < rounds; ++k)
    if ((i + k) % 2 == 0) out[k * 1024 + i] = in[k * 1024 + i];
}

__global__ void transposeNaive(const float* in, float* out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}

template <int Pad>
__device__ void transposeThroughTile(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + Pad];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
__global__ void transposeTiled(const float* in, float* out, int n) { transposeThroughTile<0>(in, out, n); }
__global__ void transposePadded(const float* in, float* out, int n) { transposeThroughTile<1>(in, out, n); }

template <class T>
__device__ void gatherShared(const T* in, T* out, int stride) {
  __shared__ T buffer[256];
  buffer[threadIdx.x] = in[globalIndex()];
  __syncthreads();
  out[globalIndex()] = buffer[threadIdx.x * stride % 256];
}
__global__ void sharedBroadcast(const float* in, float* out, int s) { gatherShared(in, out, s); }
__global__ void sharedStride2(const float* in, float* out, int s) { gatherShared(in, out, s); }
__global__ void sharedStride3(const float* in, float* out, int s) { gatherShared(in, out, s); }
__global__ void sharedStride8(const float* in, float* out, int s) { gatherShared(in, out, s); }
__global__ void sharedBytes(const char* in, char* out, int s) { gatherShared(in, out, s); }
__global__ void sharedDoubles(const double* in, double* out, int s) { gatherShared(in, out, s); }
__global__ void sharedDoublesStride2(const double* in, double* out, int s) { gatherShared(in, out, s); }
__global__ void sharedDoublesBroadcast(const double* in, double* out, int s) { gatherShared(in, out, s); }
__global__ void sharedFloat4(const float4* in, float4* out, int s) { gatherShared(in, out, s); }
__global__ void sharedFloat4Stride2(const float4* in, float4* out, int s) { gatherShared(in, out, s); }
__global__ void sharedFloat4Broadcast(const float4* in, float4* out, int s) { gatherShared(in, out, s); }

__global__ void reduceStrided(const float* in, float* out) {
  __shared__ float sums[256];
  sums[threadIdx.x] = in[globalIndex()];
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    unsigned i = 2 * s * threadIdx.x;
    if (i < blockDim.x) sums[i] += sums[i + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__global__ void reduceSequential(const float* in, float* out) {
  __shared__ float sums[256];
  sums[threadIdx.x] = in[globalIndex()];
  __syncthreads();
  for (unsigned s = blockDim.x / 2; s > 0; s /= 2) {
    if (threadIdx.x < s) sums[threadIdx.x] += sums[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__global__ void matmulNaive(const float* a, const float* b, float* c, int n) {
  int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

__global__ void matmulTiled(const float* a, const float* b, float* c, int n) {
  __shared__ float as[16][16], bs[16][16];
  int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int k0 = 0; k0 < n; k0 += 16) {
    as[threadIdx.y][threadIdx.x] = a[row * n + k0 + threadIdx.x];
    bs[threadIdx.y][threadIdx.x] = b[(k0 + threadIdx.y) * n + col];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += as[threadIdx.y][k] * bs[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

int main() {
  const size_t bytes = 1 << 20;
  float *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemset(in, 0, bytes);
  copyUnit<<<4, 256>>>(in, out);
  copyOffset<<<4, 256>>>(in, out, 1);
  readStride2<<<4, 256>>>(in, out);
  writeStride32<<<4, 256>>>(in, out);
  readSame<<<4, 256>>>(in, out);
  readReversed<<<4, 256>>>(in, out);
  copyBytes<<<4, 256>>>((char*)in, (char*)out);
  copyDoubles<<<4, 256>>>((double*)in, (double*)out);
  copyFloat4<<<4, 256>>>((float4*)in, (float4*)out);
  readField<<<4, 256>>>((Particle*)in, out);
  copyTail<<<4, 256>>>(in, out, 777);
  copyChunked<<<4, 256>>>(in, out, 8);
  copyEvenThenOdd<<<4, 256>>>(in, out, 6);
  transposeNaive<<<dim3(4, 4), dim3(32, 32)>>>(in, out, 128);
  transposeTiled<<<dim3(4, 4), dim3(32, 32)>>>(in, out, 128);
  transposePadded<<<dim3(4, 4), dim3(32, 32)>>>(in, out, 128);
  sharedBroadcast<<<4, 256>>>(in, out, 0);
  sharedStride2<<<4, 256>>>(in, out, 2);
  sharedStride3<<<4, 256>>>(in, out, 3);
  sharedStride8<<<4, 256>>>(in, out, 8);
  sharedBytes<<<4, 256>>>((char*)in, (char*)out, 1);
  sharedDoubles<<<4, 256>>>((double*)in, (double*)out, 1);
  sharedDoublesStride2<<<4, 256>>>((double*)in, (double*)out, 2);
  sharedDoublesBroadcast<<<4, 256>>>((double*)in, (double*)out, 0);
  sharedFloat4<<<4, 256>>>((float4*)in, (float4*)out, 1);
  sharedFloat4Stride2<<<4, 256>>>((float4*)in, (float4*)out, 2);
  sharedFloat4Broadcast<<<4, 256>>>((float4*)in, (float4*)out, 0);
  reduceStrided<<<4, 256>>>(in, out);
  reduceSequential<<<4, 256>>>(in, out);
  matmulNaive<<<dim3(4, 4), dim3(16, 16)>>>(in, in + 4096, out, 64);
  matmulTiled<<<dim3(4, 4), dim3(16, 16)>>>(in, in + 4096, out, 64);
  cudaError_t status = cudaDeviceSynchronize();
  printf("%s\n", cudaGetErrorString(status));
  return status != cudaSuccess;
}
