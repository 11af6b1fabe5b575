// Generated kernels pass values between threads in phases, with a barrier between each phase and the next. With all
// their barriers they are clean and right; with any one left out they race.
#include <fmt/core.h>

#include <random>

#include "sim/simulated_program.h"

namespace {

constexpr int kernelCount = 24;

struct GeneratedKernel {
  std::string source;
  int barriers = 0;
};

// Every thread writes its own cell and then reads another's, so each barrier separates a write from a read of one
// cell, or a read from the next write. The argument `skip` names the barrier to leave out.
GeneratedKernel generateKernel(int number, std::mt19937& random) {
  const auto pick = [&]<class Choice>(std::initializer_list<Choice> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const int threads = pick({32, 48, 64, 96, 256});
  const bool withinWarp = threads % 32 == 0 && random() % 3 == 0;
  const bool inGlobal = random() % 3 == 0;
  const char* type = pick({"unsigned char", "unsigned short", "unsigned", "unsigned long long"});
  const int spacing = pick({1, 1, 3, 17});
  GeneratedKernel kernel;
  const auto barrier = [&] {
    return fmt::format("  if (skip != {}) {};\n", kernel.barriers++, withinWarp ? "__syncwarp()" : "__syncthreads()");
  };

  std::string body;
  for (int phase = 0, phases = pick({1, 2, 3}); phase < phases; ++phase) {
    const int step = 1 + static_cast<int>(random() % 31);
    const std::string partner = withinWarp ? fmt::format("t ^ {}", step) : fmt::format("(t + {}) % {}", step, threads);
    const std::string write = fmt::format("cells[t * {}] = t + {};", spacing, phase);
    if (phase > 0) body += barrier();
    // Some writes are made under divergence, which must not matter.
    body += random() % 2 == 0 ? fmt::format("  {}\n", write)
                              : fmt::format("  if (t % 3 == 0) {{ {0} }} else {{ {0} }}\n", write);
    body += barrier();
    body += fmt::format("  if (cells[({0}) * {1}] != ({2})(({0}) + {3})) atomicAdd(wrong, 1);\n", partner, spacing,
                        type, phase);
  }
  const std::string cells = inGlobal
                                ? fmt::format("auto* cells = ({}*)scratch + blockIdx.x * {};", type, threads * spacing)
                                : fmt::format("__shared__ {} cells[{}];", type, threads * spacing);
  kernel.source = fmt::format(
      "__global__ void kernel{0}(void* scratch, int* wrong, int skip) {{\n  int t = threadIdx.x;\n  {1}\n{2}}}\n"
      "void launch{0}(void* scratch, int* wrong, int skip) {{ kernel{0}<<<3, {3}>>>(scratch, wrong, skip); }}\n",
      number, cells, body, threads);
  return kernel;
}

}  // namespace

TEST_CASE("generated kernels are clean, and race without any one of their barriers" * doctest::test_suite("races")) {
  std::mt19937 random(20240607);
  std::vector<GeneratedKernel> kernels;
  std::string source = "#include <cstdlib>\n";
  std::string launchers;
  for (int number = 0; number < kernelCount; ++number) {
    source += kernels.emplace_back(generateKernel(number, random)).source;
    launchers += fmt::format("launch{}, ", number);
  }
  const SimulatedProgram program(source + "void (*launchers[])(void*, int*, int) = {" + launchers + R"(};
    int main(int, char** words) {
      void* scratch;
      int* wrong;
      cudaMalloc(&scratch, 1 << 20);
      cudaMallocManaged(&wrong, sizeof(int));
      *wrong = 0;
      launchers[std::atoi(words[1])](scratch, wrong, std::atoi(words[2]));
      cudaFree(scratch);
      const bool failed = *wrong != 0;
      cudaFree(wrong);
      return failed;
    })");

  for (int number = 0; number < kernelCount; ++number) {
    INFO(kernels[number].source);
    for (const char* warpSize : {"32", "64"}) {
      const auto runWithout = [&](int barrier) {
        return program.run({{"GPULAB_SIM_WARP_SIZE", warpSize}}, {std::to_string(number), std::to_string(barrier)});
      };
      const SimulatedRun whole = runWithout(-1);
      CHECK(whole.exit.succeeded());
      CHECK(whole.findings.empty());
      for (int barrier = 0; barrier < kernels[number].barriers; ++barrier) {
        CAPTURE(barrier);
        CHECK(runWithout(barrier).kinds() == std::set<std::string>{"race"});
      }
    }
  }
}
