// What one SM has besides arithmetic: shared memory, L1, constants, textures, barriers, and the start of blocks.
#include "measure.h"

namespace {

constexpr int rounds = 2048;
constexpr int fullBlock = 1024, warpsInFullBlock = fullBlock / warpLanes;

__constant__ int constants[256];

// `access` returns zero. Each access depends on the one before, so one warp shows the latency and many show the rate.
template <int chains, int repeats = rounds, class Access>
__global__ void repeatAccess(int* sink, int zero, Access access) {
  __shared__ int shared[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) shared[i] = zero;
  __syncthreads();
  int offsets[chains];
  for (int chain = 0; chain < chains; ++chain) offsets[chain] = shared[threadIdx.x + chain];
#pragma unroll 4
  for (int round = 0; round < repeats; ++round) {
    for (int& offset : offsets) offset = access(shared, offset);
  }
  for (int offset : offsets) sink[threadIdx.x] += offset;
}

template <class Access>
double latencyOf(Access access) {
  return cyclesOf([&] { repeatAccess<1><<<1, warpLanes>>>(reinterpret_cast<int*>(card.sink), 0, access); }) / rounds;
}

template <int repeats = rounds, class Access>
double intervalOf(Access access) {
  constexpr int chains = 4;
  return cyclesOf(
             [&] { repeatAccess<chains, repeats><<<1, fullBlock>>>(reinterpret_cast<int*>(card.sink), 0, access); }) /
         (repeats * chains * warpsInFullBlock);
}

__device__ int lane() { return threadIdx.x % warpLanes; }

template <class Value>
__device__ Value* bytesAfter(Value* start, int bytes) {
  return reinterpret_cast<Value*>(const_cast<char*>(reinterpret_cast<const char*>(start)) + bytes);
}

__global__ void repeatBarrier() {
#pragma unroll 16
  for (int round = 0; round < rounds; ++round) __syncthreads();
}

__global__ void nothing() {}

__global__ void waitFor(int cycles) {
  for (int start = clock(); static_cast<int>(clock()) - start < cycles;) {
  }
}

void measureSharedMemory() {
  print("sharedLatency", latencyOf([] __device__(int* shared, int at) { return *bytesAfter(shared + lane(), at); }));
  auto inOneBank = [] __device__(int* shared, int at) { return *bytesAfter(shared + lane() * 32, at); };
  print("wavefrontCycles", intervalOf(inOneBank) / warpLanes);
  print("sharedAtomicCycles", intervalOf([] __device__(int* shared, int at) {
                                return atomicAdd(bytesAfter(shared + lane() * 32, at), at);
                              }) / warpLanes);
  // A floating-point addition is a compare-and-swap loop, in which one of the lanes with the same address succeeds.
  auto addToOwn = [] __device__(int* shared, int at) {
    return __float_as_int(atomicAdd(bytesAfter(reinterpret_cast<float*>(shared) + threadIdx.x, at), 0.0F));
  };
  print("sharedRetry.interval", intervalOf(addToOwn));
  print("sharedRetry.latency", latencyOf(addToOwn));
  // Other warps then spoil its attempts too. This is for 256 threads at each address.
  constexpr int fewRounds = 32;  // Each takes tens of microseconds.
  print("sharedContendedRetryCycles", intervalOf<fewRounds>([] __device__(int* shared, int at) {
                                        float* sum = reinterpret_cast<float*>(shared) + threadIdx.x / 256;
                                        return atomicAdd(bytesAfter(sum, at), 1.0F) < 0 ? 4 : 0;
                                      }) / warpLanes);
}

void measureL1() {
  const int* zeros = reinterpret_cast<int*>(card.zeros);
  auto coalesced = [=] __device__(int*, int at) { return __ldca(bytesAfter(zeros + lane(), at)); };
  print("l1Latency", latencyOf(coalesced));
  print("l1RequestCycles", intervalOf(coalesced));
  // Each lane has a line and a bank of its own.
  print("l1LineCycles",
        intervalOf([=] __device__(int*, int at) { return __ldca(bytesAfter(zeros + lane() * 33, at)); }) / warpLanes);
}

void measureConstantsAndTextures() {
  print("constant.latency", latencyOf([] __device__(int*, int at) { return *bytesAfter(constants, at); }));
  print("constant.interval",
        intervalOf([] __device__(int*, int at) { return *bytesAfter(constants + lane(), at); }) / warpLanes);

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {card.zeros, cudaCreateChannelDesc<float>(), 128, 128, 512};
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  auto fetch = [=] __device__(int*, int at) {
    return __float_as_int(tex2D<float>(texture, lane(), __int_as_float(at)));
  };
  print("texture.latency", latencyOf(fetch));
  print("texture.interval", intervalOf(fetch));
  cudaDestroyTextureObject(texture);
}

void measureBarriers() {
  double oneWarp = cyclesOf([] { repeatBarrier<<<1, warpLanes>>>(); }) / rounds;
  double allWarps = cyclesOf([] { repeatBarrier<<<1, fullBlock>>>(); }) / rounds;
  print("barrierLatency", oneWarp);
  print("barrierCyclesPerWarp", (allWarps - oneWarp) / (warpsInFullBlock - 1));
  int* zeros = reinterpret_cast<int*>(card.zeros);
  print("fenceLatency", latencyOf([=] __device__(int*, int at) {
          zeros[lane()] = at;
          __threadfence();
          return at;
        }));
}

void measureBlockStarts() {
  constexpr int blocksPerSm = 1000;
  print("blockStartInterval", cyclesOf([] { nothing<<<card.sms * blocksPerSm, warpLanes>>>(); }) / blocksPerSm);

  // With so much shared memory, a block can start only when the one before it has ended.
  constexpr int sharedBytes = 160 << 10, blockCycles = 2000;
  cudaFuncSetAttribute(waitFor, cudaFuncAttributeMaxDynamicSharedMemorySize, sharedBytes);
  auto gap = [](int threads) {
    return cyclesOf([=] { waitFor<<<card.sms * blocksPerSm, threads, sharedBytes>>>(blockCycles); }) / blocksPerSm -
           blockCycles;
  };
  double oneWarp = gap(warpLanes);
  print("blockStartLatency", oneWarp);
  print("warpStartCycles", (gap(fullBlock) - oneWarp) / (warpsInFullBlock - 1));
}

}  // namespace

void measureMultiprocessor() {
  measureSharedMemory();
  measureL1();
  measureConstantsAndTextures();
  measureBarriers();
  measureBlockStarts();
}
