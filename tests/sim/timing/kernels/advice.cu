// Follows each piece of `gpulab profile`'s advice. A job is named after what limits its first way, and its second way
// does what the advice says.
#include "stopwatch.h"

constexpr int n = 1 << 22, side = 2048;

__global__ void scale(const float* in, float* out) { out[threadNumber()] = 2 * in[threadNumber()]; }

__global__ void scaleTimes(const float* in, float* out, int times) {
  float value = in[threadNumber()];
  for (int i = 0; i < times; ++i) value *= 2;
  out[threadNumber()] = value;
}

__global__ void scaleInLoop(const float* in, float* out, int count) {
  for (int i = threadNumber(); i < count; i += threadCount()) out[i] = 2 * in[i];
}

__global__ void scaleInBatches(const float* in, float* out, int count) {
  for (int first = threadNumber(); first < count; first += 4 * threadCount()) {
    float values[4];
    for (int i = 0; i < 4; ++i) values[i] = in[first + i * threadCount()];
    for (int i = 0; i < 4; ++i) out[first + i * threadCount()] = 2 * values[i];
  }
}

__global__ void scaleDownColumns(const float* in, float* out) {
  int i = threadNumber() % side * side + threadNumber() / side;
  out[i] = 2 * in[i];
}

// The first `longBlocks` blocks share one long piece of work.
__global__ void uneven(float* out, int longBlocks) {
  float value = threadIdx.x;
  int steps = blockIdx.x < longBlocks ? 32768 / longBlocks : 16;
  for (int i = 0; i < steps; ++i) value = value * 0.5F + 1;
  out[threadNumber()] = value;
}

__global__ void sumWindows(const float* in, float* out, int count) {
  float sum = 0;
  for (int i = 0; i < 8; ++i) sum += __ldcv(in + (threadNumber() + i * 4096) % count);
  out[threadNumber()] = sum;
}

template <int rowLength>
__global__ void readColumns(float* out) {
  __shared__ float tile[32][rowLength];
  for (int y = threadIdx.x / 32; y < 32; y += 8) tile[y][threadIdx.x % 32] = y;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 16; ++i) sum += tile[threadIdx.x % 32][(threadIdx.x / 32 + 3 * i) % 31];
  out[threadNumber()] = sum;
}

// The compiler merges these loads into wide ones if the rows are aligned.
template <int rowLength>
__global__ void readRows(float* out) {
  __shared__ __align__(16) float a[32][rowLength], b[32][rowLength];
  int x = threadIdx.x % 32, y = threadIdx.x / 32;
  a[y][x] = x, b[y][x] = y;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += a[y][k] * b[x][k];
  out[threadNumber()] = sum;
}

template <int results>
__global__ void filter(const float* in, float* out) {
  float sums[results] = {};
#pragma unroll
  for (int tap = 0; tap < 32 + results - 1; ++tap) {
    float value = in[threadNumber() / side * results * side + threadNumber() % side + tap * side];
    for (int i = 0; i < results; ++i) sums[i] += tap >= i && tap < i + 32 ? value * (tap - i) : 0;
  }
  for (int i = 0; i < results; ++i) out[(threadNumber() / side * results + i) * side + threadNumber() % side] = sums[i];
}

template <bool hasConstantIndices>
__global__ void countInArray(unsigned* out) {
  unsigned counts[8] = {};
  for (int i = 0; i < 16; ++i) {
    unsigned bin = (threadNumber() * 2654435761U >> i) % 8;
    if (hasConstantIndices) {
      for (unsigned j = 0; j < 8; ++j) counts[j] += bin == j;
    } else {
      ++counts[bin];
    }
  }
  out[threadNumber()] = counts[0] * counts[1] + counts[2] * counts[3] + counts[4] * counts[5] + counts[6] * counts[7];
}

template <int mostThreads>
__global__ void __launch_bounds__(mostThreads) keepMany(const float* in, float* out, int rounds) {
  float values[96];
#pragma unroll
  for (int i = 0; i < 96; ++i) values[i] = in[threadNumber() + i * 32];
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 96; ++i) values[i] += values[(i + 1) % 96] * 0.5F;
  }
  float sum = 0;
#pragma unroll
  for (float value : values) sum += value;
  out[threadNumber()] = sum;
}

__constant__ float constantTable[256];

template <bool isConstant>
__global__ void lookUp(const float* table, float* out) {
  float sum = 0;
  for (int i = 0; i < 8; ++i) sum += (isConstant ? constantTable : table)[(threadIdx.x + 32 * i) % 256];
  out[threadNumber()] = sum;
}

__global__ void addAtomically(const float* in, float* sum) { atomicAdd(sum, in[threadNumber()]); }

enum class Together { sharedAtomics, shuffles, barriers };

template <Together way>
__global__ void sumInBlocks(const float* in, float* sums, int count) {
  __shared__ float partial[256];
  float own = 0;
  for (int i = threadNumber(); i < count; i += threadCount()) own += in[i];
  partial[threadIdx.x] = way == Together::barriers ? own : 0;
  __syncthreads();
  if (way == Together::sharedAtomics) atomicAdd(partial, own);
  if (way == Together::shuffles) partial[threadIdx.x] = warpSum(own) + warpSum(own * own) + warpSum(own * own * own);
  for (int half = 128; way == Together::barriers && half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(sums + blockIdx.x % 4096 * 32, partial[0]);
}

template <int lanesTogether>
__global__ void branchOut(unsigned* out) {
  unsigned value = threadNumber();
  if (threadIdx.x / lanesTogether % 2 == 0) {
    for (int i = 0; i < 64; ++i) value = (value ^ value >> 7) + i;
  } else {
    for (int i = 0; i < 64; ++i) value = (value ^ value << 9) & ~(value >> 3);
  }
  out[threadNumber()] = value;
}

template <class Bytes>
__global__ void invertInRows(const Bytes* in, Bytes* out, int width, int height) {
  int x = threadNumber() % width, y = threadNumber() / width % height;
  out[y * width + x] = ~in[(height - 1 - y) * width + x];
}

template <bool usesIntrinsics>
__global__ void wave(float* out) {
  float sum = 0;
  for (int i = 1; i <= 16; ++i)
    sum += usesIntrinsics ? __fdividef(__sinf(sum + i), sum + 99) : sinf(sum + i) / (sum + 99);
  out[threadNumber()] = sum;
}

template <class Literal, int chains = 1>
__global__ void iterate(float* out, int steps) {
  float values[chains];
  for (int i = 0; i < chains; ++i) values[i] = threadIdx.x + i;
  for (int step = 0; step < steps; ++step) {
    for (float& value : values) value = value * Literal(0.3) + Literal(0.7) * value * value;
  }
  for (int i = 0; i < chains; ++i) out[threadNumber() + i * threadCount()] = values[i];
}

template <class Before, class After>
void timeBoth(const char* job, Before before, After after) {
  timeIt(job, "before", before);
  timeIt(job, "after", after);
}

void adviseOnLaunches(float* in, float* out) {
  timeBoth(
      "launch",
      [&] {
        for (int i = 0; i < 8; ++i) scale<<<132, 32>>>(out, out);
      },
      [&] { scaleTimes<<<132, 32>>>(out, out, 8); });
  timeBoth(
      "few-blocks", [&] { scaleInLoop<<<8, 256>>>(in, out, n / 8); },
      [&] { scaleInLoop<<<1024, 256>>>(in, out, n / 8); });
  timeBoth(
      "block-starts", [&] { scale<<<n / 4 / 32, 32>>>(in, out); }, [&] { scale<<<n / 4 / 512, 512>>>(in, out); });
  timeBoth(
      "imbalance", [&] { uneven<<<1024, 128>>>(out, 1); }, [&] { uneven<<<1024, 128>>>(out, 64); });
}

void adviseOnMemory(float* in, float* out) {
  constexpr int large = 4 * n;
  DeviceArray<float> huge(large), other(large);
  timeBoth(
      "dram", [&] { scale<<<large / 512, 512>>>(huge, other), scale<<<large / 512, 512>>>(other, huge); },
      [&] { scaleTimes<<<large / 512, 512>>>(huge, other, 2); });
  timeBoth(
      "memory-latency", [&] { scaleInLoop<<<256, 256>>>(huge, other, large); },
      [&] { scaleInBatches<<<256, 256>>>(huge, other, large); });
  timeBoth(
      "uncoalesced", [&] { scaleDownColumns<<<n / 256, 256>>>(in, out); }, [&] { scale<<<n / 256, 256>>>(in, out); });
  timeBoth(
      "reuse", [&] { filter<1><<<n / 4 / 256, 256>>>(in, out); }, [&] { filter<4><<<n / 16 / 256, 256>>>(in, out); });
  timeBoth(
      "pad-by-4-bytes", [&] { readColumns<32><<<2048, 256>>>(out); }, [&] { readColumns<33><<<2048, 256>>>(out); });
  timeBoth(
      "pad-by-16-bytes", [&] { readRows<32><<<1024, 1024>>>(out); }, [&] { readRows<36><<<1024, 1024>>>(out); });
  timeBoth(
      "local-array", [&] { countInArray<false><<<2048, 256>>>((unsigned*)out); },
      [&] { countInArray<true><<<2048, 256>>>((unsigned*)out); });
  timeBoth(
      "local-memory", [&] { keepMany<1024><<<128, 1024>>>(in, out, 8); },
      [&] { keepMany<256><<<512, 256>>>(in, out, 8); });
  timeBoth(
      "constant-memory", [&] { lookUp<true><<<1024, 256>>>(in, out); }, [&] { lookUp<false><<<1024, 256>>>(in, out); });

  constexpr int some = n / 8;
  float* pinned = nullptr;
  cudaMallocHost(&pinned, some * sizeof(float));
  std::fill_n(pinned, some, 1);
  timeBoth(
      "pcie", [&] { sumWindows<<<some / 256, 256>>>(pinned, out, some); },
      [&] {
        cudaMemcpyAsync(in, pinned, some * sizeof(float), cudaMemcpyHostToDevice);
        sumWindows<<<some / 256, 256>>>(in, out, some);
      });
  cudaFreeHost(pinned);
}

void adviseOnCooperation(float* in, float* out) {
  constexpr int count = n / 2;
  timeBoth(
      "atomics", [&] { addAtomically<<<count / 8 / 256, 256>>>(in, out); },
      [&] { sumInBlocks<Together::barriers><<<count / 8 / 256, 256>>>(in, out, count / 8); });
  auto timeSum = [&](const char* job, auto kernel) {
    timeBoth(
        job, [&] { kernel<<<count / 256, 256>>>(in, out, count); },
        [&] { kernel<<<count / 8 / 256, 256>>>(in, out, count); });
  };
  timeSum("shared-atomics", sumInBlocks<Together::sharedAtomics>);
  timeSum("shuffles", sumInBlocks<Together::shuffles>);
  timeSum("barriers", sumInBlocks<Together::barriers>);
}

void adviseOnArithmetic(float* in, float* out) {
  timeBoth(
      "divergence", [&] { branchOut<1><<<2048, 256>>>((unsigned*)out); },
      [&] { branchOut<32><<<2048, 256>>>((unsigned*)out); });
  timeBoth(
      "instructions", [&] { invertInRows<<<n / 1024, 1024>>>((unsigned char*)in, (unsigned char*)out, side, side); },
      [&] { invertInRows<<<n / 4 / 1024, 1024>>>((unsigned*)in, (unsigned*)out, side / 4, side); });
  timeBoth(
      "math-routines", [&] { wave<false><<<2048, 256>>>(out); }, [&] { wave<true><<<2048, 256>>>(out); });
  timeBoth(
      "double-literals", [&] { iterate<double><<<1024, 256>>>(out, 64); },
      [&] { iterate<float><<<1024, 256>>>(out, 64); });
  timeBoth(
      "dependencies",
      [&] {
        for (int i = 0; i < 4; ++i) iterate<float><<<132, 128>>>(out, 2048);
      },
      [&] { iterate<float, 4><<<132, 128>>>(out, 2048); });
}

int main() {
  DeviceArray<float> in(n, randomFraction), out(n);
  adviseOnLaunches(in, out);
  adviseOnMemory(in, out);
  adviseOnCooperation(in, out);
  adviseOnArithmetic(in, out);
}
