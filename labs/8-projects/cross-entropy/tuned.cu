// The memory is the limit, so a row is read from it once. It waits in the SM between the two passes.
#include <gpu/async_copy.h>
#include <gpu/cache.h>
#include <gpu/fast_math.h>
#include <gpu/gpu.h>

#include <algorithm>
#include <cfloat>

#include "lab.h"

constexpr int chunk = 8;  // The halves in 16 bytes, which is what one lane loads.
constexpr int chunksInLine = 8;
constexpr int copiesAhead = 8;  // Of one thread.
constexpr int mostBlockSize = 1024;
constexpr float log2OfE = 1.44269504f;

__device__ void unpack(uint4 bits, float (&values)[chunk]) {
  gpuHalf halves[chunk];
  memcpy(static_cast<void*>(halves), &bits, sizeof bits);
#pragma unroll
  for (int i = 0; i < chunk; ++i) values[i] = gpuHalfToFloat(halves[i]);
}

__device__ uint4 pack(const float (&values)[chunk]) {
  gpuHalf2 pairs[chunk / 2];
#pragma unroll
  for (int i = 0; i < chunk / 2; ++i) pairs[i] = __floats2half2_rn(values[2 * i], values[2 * i + 1]);
  uint4 bits;
  memcpy(&bits, pairs, sizeof bits);
  return bits;
}

// The largest of some logits, and the sum of exp(logit - largest) over them.
struct RunningSoftmax {
  float largest = -FLT_MAX, total = 0;

  __device__ float weightOf(float logit) const { return gpuFastExp2((logit - largest) * log2OfE); }

  __device__ void raiseTo(float logit) {
    float old = largest;
    largest = fmaxf(largest, logit);
    total *= weightOf(old);
  }

  __device__ void add(uint4 bits) {
    float logits[chunk], largestOfChunk = -FLT_MAX;
    unpack(bits, logits);
#pragma unroll
    for (float logit : logits) largestOfChunk = fmaxf(largestOfChunk, logit);
    raiseTo(largestOfChunk);
#pragma unroll
    for (float logit : logits) total += weightOf(logit);
  }

  __device__ void mergeInWarp() {
    float raised = largest;
    for (int distance = gpuWarpSize() / 2; distance > 0; distance /= 2)
      raised = fmaxf(raised, gpuShflXor(raised, distance));
    raiseTo(raised);
    for (int distance = gpuWarpSize() / 2; distance > 0; distance /= 2) total += gpuShflXor(total, distance);
  }

  __device__ void mergeInBlock() {
    __shared__ float2 ofWarp[mostBlockSize / gpuMinWarpSize];
    mergeInWarp();
    if (int(blockDim.x) == gpuWarpSize()) return;
    if (gpuLaneId() == 0) ofWarp[threadIdx.x / gpuWarpSize()] = make_float2(largest, total);
    __syncthreads();
    float2 own = gpuLaneId() < int(blockDim.x) / gpuWarpSize() ? ofWarp[gpuLaneId()] : make_float2(-FLT_MAX, 0);
    largest = own.x, total = own.y;
    mergeInWarp();
  }
};

// A block takes a row. Each thread holds `held` chunks in registers, and shared memory keeps `keptChunks` more. Any
// others are read again, from the L2 cache.
template <int held>
__global__ void __launch_bounds__(mostBlockSize)
    crossEntropyKernel(const gpuHalf* __restrict__ logits, const int* __restrict__ targets, float* __restrict__ losses,
                       gpuHalf* __restrict__ gradients, int classes, int keptChunks) {
  extern __shared__ uint4 kept[];  // A thread reads only what it wrote, so this needs no barrier.
  size_t start = size_t(blockIdx.x) * classes;
  int target = targets[blockIdx.x], thread = threadIdx.x, threads = blockDim.x;

  // A row has whole chunks, with up to seven halves before them and after them. The first threads take one of those
  // each.
  int before = min(int(-start % chunk), classes), chunks = (classes - before) / chunk;
  int single = thread < before ? thread : thread + chunks * chunk;
  float ownLogit = single < classes ? gpuHalfToFloat(logits[start + single]) : -INFINITY;
  auto* in = reinterpret_cast<const uint4*>(logits + start + before);
  auto* out = reinterpret_cast<uint4*>(gradients + start + before);

  uint4 own[held + 1];  // An array cannot be empty.
  int firstHeld = chunks - held * threads;
#pragma unroll
  for (int i = 0; i < held; ++i) own[i] = in[firstHeld + i * threads + thread];

  // A chunk is requested long before it is needed, so the memory does not wait for the arithmetic.
  int endOfKept = min(keptChunks, firstHeld);
  auto startCopy = [&](int index) {
    if (index < endOfKept) gpuCopyAsync<sizeof(uint4)>(&kept[index], &in[index]);
    gpuCommitCopies();
  };
  for (int i = 0; i < copiesAhead; ++i) startCopy(thread + i * threads);
  float targetLogit = thread == 0 ? gpuHalfToFloat(logits[start + target]) : 0;

  RunningSoftmax softmax;
#pragma unroll
  for (int i = 0; i < held; ++i) softmax.add(own[i]);
  int index = thread;  // Its loops are hardly unrolled, since the held chunks leave few registers.
#pragma unroll 1
  for (; index < endOfKept; index += threads) {
    startCopy(index + copiesAhead * threads);
    gpuWaitForCopies<copiesAhead>();
    softmax.add(kept[index]);
  }
  auto prefetch = [&](int later) {
    if (later < firstHeld && later % chunksInLine == 0) gpuPrefetch(&in[later]);
  };
  prefetch(index + threads);
#pragma unroll 2
  for (; index < firstHeld; index += threads) {
    prefetch(index + 2 * threads);
    softmax.add(in[index]);
  }
  softmax.raiseTo(ownLogit);
  softmax.total += softmax.weightOf(ownLogit);
  softmax.mergeInBlock();

  float share = 1 / softmax.total;
  if (thread == 0) losses[blockIdx.x] = softmax.largest - targetLogit + logf(softmax.total);
  if (single < classes)
    gradients[start + single] = gpuFloatToHalf(softmax.weightOf(ownLogit) * share - (single == target));

  auto writeGradients = [&](int chunkIndex, uint4 bits) {
    float values[chunk];
    unpack(bits, values);
#pragma unroll
    for (float& value : values) value = softmax.weightOf(value) * share;
    if (unsigned place = target - before - chunkIndex * chunk; place < chunk) {
#pragma unroll
      for (unsigned i = 0; i < chunk; ++i) values[i] -= i == place;
    }
    out[chunkIndex] = pack(values);
  };
  // Backwards, so that the chunks that were not kept are still in the cache.
#pragma unroll 2
  for (index -= threads; index >= endOfKept; index -= threads) writeGradients(index, in[index]);
#pragma unroll 1
  for (; index >= 0; index -= threads) writeGradients(index, kept[index]);
#pragma unroll
  for (int i = 0; i < held; ++i) writeGradients(firstHeld + i * threads + thread, own[i]);
}

static int attributeOf(gpuDeviceAttr attribute) {
  int value = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&value, attribute, 0));
  return value;
}

template <int held>
static int mostKeptChunks() {
  int bytes = attributeOf(gpuDevAttrMaxSharedMemoryPerBlockOptin) - 1024;  // This leaves room for mergeInBlock.
  GPU_CHECK(gpuFuncSetAttribute(crossEntropyKernel<held>, gpuFuncAttributeMaxDynamicSharedMemorySize, bytes));
  return bytes / sizeof(uint4);
}

template <int held>
static void launch(const gpuHalf* logits, const int* targets, float* losses, gpuHalf* gradients, int rows, int classes,
                   int threads) {
  static const int room = mostKeptChunks<held>();
  int keptChunks = std::min(classes / chunk - held * threads, room);
  crossEntropyKernel<held>
      <<<rows, threads, keptChunks * sizeof(uint4)>>>(logits, targets, losses, gradients, classes, keptChunks);
  GPU_CHECK(gpuGetLastError());
}

void crossEntropy(const gpuHalf* logits, const int* targets, float* losses, gpuHalf* gradients, int rows, int classes) {
  // The longer the rows, the fewer blocks fit in an SM, and the more threads each needs to keep loads in flight.
  constexpr int chunksPerThread = 10, held = 8;
  int threads = attributeOf(gpuDevAttrWarpSize);
  while (threads < mostBlockSize && threads * chunksPerThread * chunk < classes) threads *= 2;

  // A block that has an SM to itself may as well use all of its registers.
  bool isLong = classes / chunk > held * mostBlockSize;
  (isLong ? launch<held> : launch<0>)(logits, targets, losses, gradients, rows, classes, threads);
}
