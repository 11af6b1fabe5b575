// Decoding uses each byte of the cache once, so the aim is to keep enough wide loads in flight on every SM.
#include <gpu/compute_here.h>
#include <gpu/fast_math.h>
#include <gpu/gpu.h>

#include <algorithm>
#include <cfloat>

#include "lab.h"

constexpr int chunk = 8;                    // The halves in 16 bytes, which is what one lane loads.
constexpr int teamSize = headSize / chunk;  // The lanes that share a token.
constexpr int blockSize = 256, teams = blockSize / teamSize;
constexpr int blocksPerSm = 2;
constexpr int tokensAtOnce = 6;   // Of one team.
constexpr int leastTokens = 256;  // Of a block. scratch has room for no more blocks.

// exp(score / sqrt(headSize)) is 2^(score * scale), and the hardware's own power is that of two.
constexpr float scale = 1.44269504f / 11.3137085f;
static_assert(headSize == 128);

// The online softmax's state, after some of a head's tokens.
struct Partial {
  float largest, total, sums[headSize];
};

__device__ void unpack(uint4 bits, float (&values)[chunk]) {
  // Without the hints, hipcc unpacks every token as soon as it arrives, and runs out of registers.
  const unsigned words[] = {gpuComputeHere(bits.x), gpuComputeHere(bits.y), gpuComputeHere(bits.z),
                            gpuComputeHere(bits.w)};
  gpuHalf halves[chunk];
  memcpy(static_cast<void*>(halves), words, sizeof words);
#pragma unroll
  for (int i = 0; i < chunk; ++i) values[i] = gpuHalfToFloat(halves[i]);
}

// One column of several states, merged. A batch of them is loaded at once, so that memory's latency is paid once.
struct Merged {
  float largest = -FLT_MAX, total = 0, sum = 0;

  __device__ Merged(const Partial* partials, int count, int column) {
    constexpr int batch = 16;
    for (int first = 0; first < count; first += batch) {
      Merged parts[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const Partial& partial = partials[min(first + i, count - 1)];
        parts[i].largest = partial.largest, parts[i].total = partial.total, parts[i].sum = partial.sums[column];
      }
      float old = largest;
#pragma unroll
      for (const Merged& part : parts) largest = fmaxf(largest, part.largest);
      total *= shrinkFor(old), sum *= shrinkFor(old);
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        float shrink = first + i < count ? shrinkFor(parts[i].largest) : 0;
        total += parts[i].total * shrink, sum += parts[i].sum * shrink;
      }
    }
  }

 private:
  Merged() = default;
  __device__ float shrinkFor(float score) const { return gpuFastExp2((score - largest) * scale); }
};

// The head's last block to finish merges all of them, which saves a second launch. atomicInc goes back to 0 after it.
constexpr int mostHeads = 4096;
__device__ unsigned finishedBlocks[mostHeads];

// After the barrier, one thread's fence covers the stores of its whole block.
__device__ bool isLastOfHead(int head) {
  __syncthreads();
  bool isLast = false;
  if (threadIdx.x == 0) {
    __threadfence();
    isLast = atomicInc(&finishedBlocks[head], gridDim.x - 1) == gridDim.x - 1;
    if (isLast) __threadfence();
  }
  return __syncthreads_or(isLast);
}

// blockIdx.y is the head, and its blocks share its tokens evenly (Flash-Decoding).
__global__ void __launch_bounds__(blockSize, gpuMinBlocks(blockSize, blocksPerSm))
    decodeKernel(const gpuHalf* __restrict__ q, const gpuHalf* __restrict__ k, const gpuHalf* __restrict__ v,
                 gpuHalf* __restrict__ out, int capacity, int length, Partial* ofBlock) {
  __shared__ Partial ofTeam[teams];
  int head = blockIdx.y, team = threadIdx.x / teamSize, member = threadIdx.x % teamSize;
  int share = (length + gridDim.x - 1) / gridDim.x, begin = blockIdx.x * share, end = min(begin + share, length);
  auto* keys = reinterpret_cast<const uint4*>(k) + size_t(head) * capacity * teamSize + member;
  auto* values = reinterpret_cast<const uint4*>(v) + size_t(head) * capacity * teamSize + member;
  float query[chunk];
  unpack(reinterpret_cast<const uint4*>(q)[head * teamSize + member], query);

  float largest = -FLT_MAX, total = 0, sums[chunk] = {};
  // A team beyond the last token loads that one again, and gives it no weight.
  uint4 keyBits[tokensAtOnce], valueBits[tokensAtOnce];
  auto placeOf = [&](int first, int t) { return min(first + t * teams + team, end - 1) * teamSize; };
#pragma unroll
  for (int t = 0; t < tokensAtOnce; ++t) keyBits[t] = keys[placeOf(begin, t)], valueBits[t] = values[placeOf(begin, t)];

  // As soon as a register has been used, the load of its next token starts.
  for (int first = begin; first < end; first += tokensAtOnce * teams) {
    int next = first + tokensAtOnce * teams;
    float scores[tokensAtOnce] = {}, old = largest, unpacked[chunk];
#pragma unroll
    for (int t = 0; t < tokensAtOnce; ++t) {
      unpack(keyBits[t], unpacked);
      if (next < end) keyBits[t] = keys[placeOf(next, t)];
#pragma unroll
      for (int i = 0; i < chunk; ++i) scores[t] += query[i] * unpacked[i];
#pragma unroll
      for (int distance = teamSize / 2; distance > 0; distance /= 2) scores[t] += gpuShflXor(scores[t], distance);
      if (first + t * teams + team >= end) scores[t] = -INFINITY;
      largest = fmaxf(largest, scores[t]);
    }

    float shrink = gpuFastExp2((old - largest) * scale);
    total *= shrink;
#pragma unroll
    for (float& sum : sums) sum *= shrink;
#pragma unroll
    for (int t = 0; t < tokensAtOnce; ++t) {
      float weight = gpuFastExp2((scores[t] - largest) * scale);
      total += weight;
      unpack(valueBits[t], unpacked);
      if (next < end) valueBits[t] = values[placeOf(next, t)];
#pragma unroll
      for (int i = 0; i < chunk; ++i) sums[i] += weight * unpacked[i];
    }
  }

  if (member == 0) ofTeam[team].largest = largest, ofTeam[team].total = total;
#pragma unroll
  for (int i = 0; i < chunk; ++i) ofTeam[team].sums[member * chunk + i] = sums[i];
  __syncthreads();

  int column = threadIdx.x;
  if (column < headSize) {
    Merged merged(ofTeam, teams, column);
    if (gridDim.x == 1) {
      out[head * headSize + column] = gpuFloatToHalf(merged.sum / merged.total);
    } else {
      Partial& own = ofBlock[head * gridDim.x + blockIdx.x];
      own.sums[column] = merged.sum;
      if (column == 0) own.largest = merged.largest, own.total = merged.total;
    }
  }
  if (gridDim.x > 1 && isLastOfHead(head) && column < headSize) {
    Merged merged(ofBlock + head * gridDim.x, gridDim.x, column);
    out[head * headSize + column] = gpuFloatToHalf(merged.sum / merged.total);
  }
}

void decodeAttention(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int heads, int capacity,
                     int length, float* scratch) {
  // One wave of equal blocks keeps the memory busy to the end.
  int multiprocessors = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, 0));
  int splits = std::clamp(blocksPerSm * multiprocessors / heads, 1, (length + leastTokens - 1) / leastTokens);
  auto* ofBlock = reinterpret_cast<Partial*>(scratch);
  decodeKernel<<<dim3(splits, heads), blockSize>>>(q, k, v, out, capacity, length, ofBlock);
  GPU_CHECK(gpuGetLastError());
}
