// L2 and DRAM: their latency, their rates for whole lines and for lone sectors, L2's capacity, and atomics.
#include <string>

#include "measure.h"

namespace {

constexpr int blockSize = 256;
constexpr int wordsInLine = lineBytes / sizeof(int);
constexpr size_t fitsInL2 = 8 * mebibyte, farTooLargeForL2 = 1024 * mebibyte;

int* zeros() { return reinterpret_cast<int*>(card.zeros); }
int* sink() { return reinterpret_cast<int*>(card.sink); }

// Each warp loads `lines` lines, and waits for all of them before it loads the next ones.
template <int lines>
__global__ void chase(const int* zeros, int steps, int* sink) {
  int warps = gridDim.x * blockDim.x / warpLanes, warp = (blockIdx.x * blockDim.x + threadIdx.x) / warpLanes;
  const int* at = zeros + warp * lines * wordsInLine + threadIdx.x % warpLanes;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    int loaded = 0;
    for (int line = 0; line < lines; ++line) loaded |= __ldcg(at + line * wordsInLine);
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

// The costs of a whole line, and of one word in a line of its own.
void measureRates(const std::string& name, Users users, size_t bytes) {
  constexpr unsigned count = 64 << 20;
  constexpr int vectorsInLine = lineBytes / sizeof(int4);
  int* words = zeros();
  auto* vectors = reinterpret_cast<int4*>(words);
  const unsigned vectorMask = bytes / sizeof(int4) - 1, lineMask = bytes / lineBytes - 1;
  print((name + ".readLine").c_str(), vectorsInLine * cyclesPerIndex(users, count, [=] __device__(unsigned i) {
                                        return anyBits(__ldcg(vectors + (i & vectorMask)));
                                      }));
  print((name + ".writeLine").c_str(), vectorsInLine * cyclesPerIndex(users, count, [=] __device__(unsigned i) {
                                         __stcg(vectors + (i & vectorMask), int4{});
                                         return 0;
                                       }));
  print((name + ".readSector").c_str(), cyclesPerIndex(users, count / 4, [=] __device__(unsigned i) {
          return __ldcg(words + (scatter(i) & lineMask) * wordsInLine + i % 4 * 8);
        }));
  print((name + ".writeSector").c_str(), 2 * cyclesPerIndex(users, count / 4, [=] __device__(unsigned i) {
                                           __stcg(vectors + (scatter(i / 2) & lineMask) * vectorsInLine + i % 8, int4{});
                                           return 0;
                                         }));
  print((name + ".writePartOfSector").c_str(), cyclesPerIndex(users, count / 4, [=] __device__(unsigned i) {
          __stcg(words + (scatter(i) & lineMask) * wordsInLine + i % 4 * 8, 0);
          return 0;
        }));
}

// A warp that needs several lines waits for the slowest. That shows how much the latency varies.
void measureLatency(const std::string& name, const Action& before) {
  constexpr int steps = 1000, lines = 8;
  constexpr double slowestOfEight = 1.718;  // How far it is above the mean, in an exponential distribution of scale 1.
  double one = cyclesOf([] { chase<1><<<1, warpLanes>>>(zeros(), steps, sink()); }, before) / steps;
  double many = cyclesOf([] { chase<lines><<<1, warpLanes>>>(zeros(), steps, sink()); }, before) / steps;
  print((name + "Latency.mean").c_str(), one);
  print((name + "Latency.spread").c_str(), (many - one) / slowestOfEight);
}

// The share of an array that is still in L2 falls from all to nothing as the array grows.
void measureCapacity() {
  auto cyclesPerByte = [](size_t bytes) {
    auto* vectors = reinterpret_cast<int4*>(card.zeros);
    auto read = [=] __device__(unsigned i) { return anyBits(__ldcg(vectors + i)); };
    unsigned count = bytes / sizeof(int4);
    constexpr int passes = 8;
    return cyclesOf([&] {
             for (int pass = 0; pass < passes; ++pass) sweep<<<count / (8 * blockSize), blockSize>>>(count, sink(), read);
           }) /
           passes / bytes;
  };
  for (size_t m : {8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 56, 64, 80, 128, 256})
    std::printf("// capacity %zu %.1f\n", m, 1 / cyclesPerByte(m * mebibyte));
}

void measureAtomics() {
  constexpr unsigned count = 1 << 20;
  auto* sums = reinterpret_cast<float*>(card.zeros);
  auto costOfAdding = [&](unsigned stride, unsigned mask) {
    return cyclesPerIndex(Users::allSms, count, [=] __device__(unsigned i) {
      atomicAdd(sums + (i * stride & mask), 0.0F);
      return 0;
    });
  };
  print("atomicPassCycles", costOfAdding(0, 0));
  print("atomicLineCycles", warpLanes * costOfAdding(1, wordsInLine - 1));
  print("atomicSectorCycles", costOfAdding(33 * 8, fitsInL2 / sizeof(float) - 1));
}

}  // namespace

void measureMemory() {
  measureLatency("l2", {});
  measureLatency("dram", flushL2);
  measureRates("port", Users::oneSm, fitsInL2);
  measureRates("l2", Users::allSms, fitsInL2);
  measureRates("dram", Users::allSms, farTooLargeForL2);
  auto* vectors = reinterpret_cast<int4*>(card.zeros);
  constexpr unsigned half = farTooLargeForL2 / sizeof(int4) / 2;
  print("dramCopyLine", lineBytes / sizeof(int4) * cyclesPerIndex(Users::allSms, half, [=] __device__(unsigned i) {
                          vectors[half + i] = __ldg(vectors + i);
                          return 0;
                        }));
  measureCapacity();
  measureAtomics();
  for (int warps : {1, 4, 8, 16, 32, 64}) {
    int steps = 200;
    int blocks = warps > 32 ? 2 : 1;
    double a = cyclesOf([&] { chase<1><<<card.sms * blocks, warps / blocks * 32>>>(zeros(), steps, sink()); }, flushL2) / steps;
    double b = cyclesOf([&] { chase<4><<<card.sms * blocks, warps / blocks * 32>>>(zeros(), steps, sink()); }, flushL2) / steps;
    std::printf("// loaded %d: 1 line %.0f (%.0f B/c), 4 lines %.0f (%.0f B/c)\n", warps, a, card.sms * warps * 128 / a, b, card.sms * warps * 512 / b);
  }
}
