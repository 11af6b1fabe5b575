#include <harness/test.h>

#include "lab.h"

static std::vector<std::string> greetingsOf(int blocks, int threadsPerBlock) {
  std::vector<std::string> greetings(blocks * threadsPerBlock);
  for (int number = 0; number < blocks * threadsPerBlock; ++number) {
    greetings[number] = "block " + std::to_string(number / threadsPerBlock) + ", thread " +
                        std::to_string(number % threadsPerBlock) + ": I am number " + std::to_string(number);
  }
  return greetings;
}

// Where "host: done" comes is left to the last case.
static void checkHello(int blocks, int threadsPerBlock) {
  std::vector<std::string> greetings = greetingsOf(blocks, threadsPerBlock), afterLaunch = greetings;
  afterLaunch.emplace_back("host: done");
  auto run = CALL(hello, blocks, threadsPerBlock);
  checkLines(run.printed, {{"host: launching"}, afterLaunch});

  if (!run.simulated) return;
  if (run.launches.empty()) FAIL_BECAUSE("no kernel ran: the greetings must come from GPU threads");
  if (int(run.launches[0].grid[0]) != blocks || int(run.launches[0].block[0]) != threadsPerBlock) {
    FAIL_BECAUSE("each greeting must come from a thread of its own: launch <<<blocks, threadsPerBlock>>>");
  }
  size_t greetingBytes = 0;
  for (const std::string& greeting : greetings) greetingBytes += greeting.size();
  if (run.launches[0].bytesPrinted < greetingBytes)
    FAIL_BECAUSE("the kernel did not print the greetings: call printf in it");
}

TEST_CASE("every thread of one block says hello") {
  for (int threadsPerBlock : sizes({4, 1, 33, 1024})) checkHello(1, threadsPerBlock);
}

TEST_CASE("threads are numbered across blocks") {
  for (auto [blocks, threadsPerBlock] : shapes({{2, 3}, {5, 1}, {7, 65}})) checkHello(blocks, threadsPerBlock);
}

TEST_CASE("the host waits for the greetings") {
  checkLines(CALL(hello, 2, 3).printed, {{"host: launching"}, greetingsOf(2, 3), {"host: done"}});
}
