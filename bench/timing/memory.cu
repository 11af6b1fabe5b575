// L2 and DRAM: their latency, their rates for whole lines and for lone sectors, L2's capacity, and atomics.
#include <string>

#include "measure.h"

namespace {

constexpr int blockSize = 256;
constexpr int wordsInLine = lineBytes / sizeof(int);
constexpr size_t fitsInL2 = 8 * mebibyte, farTooLargeForL2 = 1024 * mebibyte;

int* zeros() { return reinterpret_cast<int*>(card.zeros); }
int* sink() { return reinterpret_cast<int*>(card.sink); }

// Each warp loads `lines` lines, and waits for all of them before it loads the next ones. It may also store one.
template <int lines, bool stores = false>
__global__ void chase(int* zeros, int steps, int* sink) {
  int warps = gridDim.x * blockDim.x / warpLanes, warp = (blockIdx.x * blockDim.x + threadIdx.x) / warpLanes;
  int* at = zeros + warp * lines * wordsInLine + threadIdx.x % warpLanes;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    int loaded = 0;
    for (int line = 0; line < lines; ++line) loaded |= __ldcg(at + line * wordsInLine);
    if (stores) at[farTooLargeForL2 / sizeof(int) / 2] = loaded;
    at += loaded + (warps == 1 ? 33 : warps) * lines * wordsInLine;
  }
  if (at == nullptr) *sink = 0;
}

// Calls access(index) for `count` indices, in batches that do not depend on each other.
template <class Access>
__global__ void sweep(unsigned count, int* sink, Access access) {
  constexpr int batch = 8;
  int seen = 0;
  for (unsigned first = blockIdx.x * blockDim.x * batch; first < count; first += gridDim.x * blockDim.x * batch) {
#pragma unroll
    for (int k = 0; k < batch; ++k) seen |= access(first + k * blockDim.x + threadIdx.x);
  }
  if (seen != 0) *sink = seen;
}

enum class Users { oneSm, allSms };

template <class Access>
double cyclesPerIndex(Users users, unsigned count, Access access) {
  if (users == Users::oneSm) return cyclesOf([&] { sweep<<<1, 1024>>>(count / 64, sink(), access); }) / (count / 64);
  return cyclesOf([&] { sweep<<<count / (8 * blockSize), blockSize>>>(count, sink(), access); }) / count;
}

__device__ int anyBits(int4 words) { return words.x | words.y | words.z | words.w; }

// The costs of a whole line, and of one word in a line of its own. Returns the cost of reading a line.
double measureRates(const std::string& name, Users users, size_t bytes) {
  constexpr unsigned count = 64 << 20;
  constexpr int vectorsInLine = lineBytes / sizeof(int4);
  int* words = zeros();
  auto* vectors = reinterpret_cast<int4*>(words);
  const unsigned vectorMask = bytes / sizeof(int4) - 1, lineMask = bytes / lineBytes - 1;
  double readLine = vectorsInLine * cyclesPerIndex(users, count, [=] __device__(unsigned i) {
                      return anyBits(__ldcg(vectors + (i & vectorMask)));
                    });
  print((name + ".readLine").c_str(), readLine);
  print((name + ".writeLine").c_str(), vectorsInLine * cyclesPerIndex(users, count, [=] __device__(unsigned i) {
                                         __stcg(vectors + (i & vectorMask), int4{});
                                         return 0;
                                       }));
  print((name + ".readSector").c_str(), cyclesPerIndex(users, count / 4, [=] __device__(unsigned i) {
          return __ldcg(words + (scatter(i) & lineMask) * wordsInLine + i % 4 * 8);
        }));
  print((name + ".writeSector").c_str(), 2 * cyclesPerIndex(users, count / 4, [=] __device__(unsigned i) {
                                           __stcg(vectors + (scatter(i / 2) & lineMask) * vectorsInLine + i % 8,
                                                  int4{});
                                           return 0;
                                         }));
  print((name + ".writePartOfSector").c_str(), cyclesPerIndex(users, count / 4, [=] __device__(unsigned i) {
          __stcg(words + (scatter(i) & lineMask) * wordsInLine + i % 4 * 8, 0);
          return 0;
        }));
  return readLine;
}

// A warp that needs several lines waits for the slowest. That shows how much the latency varies.
double measureLatency(const std::string& name, const Action& before) {
  constexpr int steps = 1000, lines = 8;
  constexpr double slowestOfEight = 1.718;  // How far it is above the mean, in an exponential distribution of scale 1.
  double one = cyclesOf([] { chase<1><<<1, warpLanes>>>(zeros(), steps, sink()); }, before) / steps;
  double many = cyclesOf([] { chase<lines><<<1, warpLanes>>>(zeros(), steps, sink()); }, before) / steps;
  print((name + "Latency.mean").c_str(), one);
  print((name + "Latency.spread").c_str(), (many - one) / slowestOfEight);
  return one;
}

// The share of an array that is still in L2 falls from all to nothing as the array grows.
void measureCapacity() {
  auto cyclesPerVector = [](size_t mebibytes) {
    constexpr unsigned passes = 32;
    const auto* vectors = reinterpret_cast<int4*>(card.zeros);
    const unsigned count = mebibytes * mebibyte / sizeof(int4);
    return cyclesPerIndex(Users::allSms, passes * count,
                          [=] __device__(unsigned i) { return anyBits(__ldcg(vectors + i % count)); });
  };
  const double hit = cyclesPerVector(8), miss = cyclesPerVector(256);
  auto missShare = [&](size_t mebibytes) { return (cyclesPerVector(mebibytes) - hit) / (miss - hit); };
  size_t mebibytes = 8;
  while (missShare(mebibytes + 2) < 0.1) mebibytes += 2;
  print("l2HoldsAllBytes", mebibytes * mebibyte);
  while (missShare(mebibytes) < 0.9) mebibytes += 2;
  print("l2HoldsNoneBytes", mebibytes * mebibyte);
}

// When DRAM is busy a share u of the time, its latency grows by dramQueueCycles * u / (1 - u).
template <bool stores>
double queueCycles(double idleLatency, double cyclesPerStep) {
  constexpr int steps = 400, warps = 32;
  double latency =
      cyclesOf([] { chase<1, stores><<<card.sms, warps * warpLanes>>>(zeros(), steps, sink()); }, flushL2) / steps;
  double busy = card.sms * warps * cyclesPerStep / latency;
  return (latency - idleLatency) * (1 - busy) / busy;
}

// Thread i adds to element (i * stride) & mask.
template <class Value>
double costOfAdding(unsigned stride, unsigned mask) {
  auto* sums = reinterpret_cast<Value*>(card.zeros);
  return cyclesPerIndex(Users::allSms, 1 << 20, [=] __device__(unsigned i) {
    atomicAdd(sums + (i * stride & mask), Value(0));
    return 0;
  });
}

void measureAtomics() {
  print("atomicPassCycles", costOfAdding<int>(1, 0));
  print("floatAtomicPassCycles", costOfAdding<float>(1, 0));
  print("atomicSectorCycles", costOfAdding<float>(33 * 8, fitsInL2 / sizeof(float) - 1));
  // Atomics that are scattered over a small array reach only a few slices of L2, which work in parallel.
  constexpr int lines = 32;
  const double slices = costOfAdding<int>(1, 0) / costOfAdding<int>(9 * 8, lines * wordsInLine - 1);
  print("linesInAtomicSlice", std::round(lines / slices));
}

}  // namespace

void measureMemory() {
  measureLatency("l2", {});
  double dramLatency = measureLatency("dram", flushL2);
  measureRates("port", Users::oneSm, fitsInL2);
  measureRates("l2", Users::allSms, fitsInL2);
  print("dramQueueCycles", queueCycles<false>(dramLatency, measureRates("dram", Users::allSms, farTooLargeForL2)));
  auto* vectors = reinterpret_cast<int4*>(card.zeros);
  constexpr unsigned half = farTooLargeForL2 / sizeof(int4) / 2;
  double copyLine = lineBytes / sizeof(int4) * cyclesPerIndex(Users::allSms, half, [=] __device__(unsigned i) {
                      vectors[half + i] = __ldg(vectors + i);
                      return 0;
                    });
  print("dramCopyLine", copyLine);
  print("dramCopyQueueCycles", queueCycles<true>(dramLatency, copyLine));
  measureCapacity();
  measureAtomics();
}
