// Prefetches, and words that blocks pass to each other while they run.
#include <gpu/cache.h>

#include "suite.h"

// Each block waits for the one that started before it, and passes on that word plus `step`.
template <typename Word>
static __global__ void relayKernel(Word* words, unsigned* tickets, Word step) {
  unsigned turn = atomicAdd(tickets, 1);
  gpuPrefetch(&words[turn]);
  Word received = 0;
  while (turn > 0 && received == 0) received = gpuLoadRelaxed(&words[turn - 1]);
  gpuStoreRelaxed(&words[turn], received + step);
}

template <typename Word>
static void checkRelay(Word step) {
  constexpr unsigned blocks = 50;
  auto words = toDevice(std::vector<Word>(blocks));
  auto tickets = toDevice(std::vector<unsigned>(1));
  relayKernel<<<blocks, 1>>>(words.data(), tickets.data(), step);
  OK(gpuGetLastError());
  std::vector<Word> passed = toHost(words);
  for (unsigned i = 0; i < blocks; ++i) REQUIRE(passed[i] == Word(i + 1) * step);
}

TEST_CASE("blocks pass words of 4 and of 8 bytes along a chain") {
  checkRelay<int>(-3);
  checkRelay<unsigned long long>((1ull << 40) + 7);
}
