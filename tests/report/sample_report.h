#pragma once

#include <functional>
#include <string>

#include "report/facts/source_files.h"
#include "schema/sim_report.h"

// A made-up run with one of everything that a page or a profile shows.
namespace gpulab::report::sample {

inline const std::string source = R"(constexpr int tileSize = 32;

__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[tileSize][tileSize];  // </script><script>document.title = "broken"</script>
  int row = blockIdx.y * tileSize + threadIdx.y;
  int column = blockIdx.x * tileSize + threadIdx.x;
  tile[threadIdx.x][threadIdx.y] = in[row * n + column];  // 转置 </style><img src=x>
  __syncthreads();
  if (threadIdx.x % 2 == 0) {
    out[column * n + row] = 2.0f * tile[threadIdx.x][threadIdx.y];
  }
}
)";

// Lanes for which `address` is negative are inactive.
inline Access accessOf(bool shared, std::uint64_t bytes, std::uint64_t cost, std::uint64_t ideal,
                       const std::function<int(int)>& address, int lanes = 32) {
  Access access{shared, true, bytes, {}, cost, ideal};
  for (int lane = 0; lane < lanes; ++lane) {
    access.addresses.push_back(address(lane) < 0 ? std::nullopt : std::optional<std::uint64_t>(address(lane)));
  }
  return access;
}

inline Launch launchOf(const std::string& file, const std::string& kernel) {
  Launch launch;
  launch.kernel = kernel;
  launch.grid = {2, 2, 1};
  launch.block = {32, 32, 1};
  launch.device = "h100";
  launch.warpSize = 32;
  launch.counted = true;
  launch.occupancy = Occupancy{2, 64, 64, "warps", 16, "estimate", 4096};
  const auto addLine = [&](int line, const Counters& counters, std::optional<Access> access = {},
                           std::optional<Divergence> divergence = {}) {
    launch.lines.push_back({file, line, counters, std::move(access), std::move(divergence)});
    launch.counters += counters;
  };
  addLine(5, {.instructions = 256, .activeLanes = 8192});
  addLine(7,
          {.instructions = 512,
           .activeLanes = 16384,
           .globalLoadRequests = 128,
           .globalLoadSectors = 512,
           .globalLoadBytes = 16384,
           .sharedStoreRequests = 128,
           .sharedWavefronts = 4096,
           .bankConflicts = 3968},
          accessOf(true, 4, 32, 1, [](int lane) { return 128 * lane; }));
  addLine(8, {.instructions = 128, .activeLanes = 4096, .barriers = 128});
  std::string alternate;
  while (alternate.size() < 32) alternate += "01";
  addLine(9, {.instructions = 128, .activeLanes = 4096, .branches = 128, .divergentBranches = 128}, {},
          Divergence{std::string(32, '1'), alternate});
  addLine(10,
          {.instructions = 512,
           .activeLanes = 8192,
           .globalStoreRequests = 128,
           .globalStoreSectors = 2048,
           .globalStoreBytes = 8192,
           .fp32Flops = 2048},
          accessOf(false, 4, 16, 2, [](int lane) { return lane % 2 == 0 ? 256 * lane : -1; }));
  launch.counters.bytesRead = 16384;
  launch.counters.bytesWritten = 8192;
  return launch;
}

inline Finding raceIn(const std::string& file, const std::string& kernel) {
  return {.kind = FindingKind::race,
          .message = "two threads use tile[1][0] with no barrier between them",
          .locations = {{file, 7, 3, "thread (0, 1) writes it here"}, {file, 10, 5, "thread (1, 0) reads it here"}},
          .kernel = kernel,
          .block = Index3{1, 1, 0},
          .help = "call __syncthreads() between the write and the read",
          .notes = {"`tile` is 4,096 bytes of shared memory"},
          .count = 1048576};
}

inline SimReport reportOf(const std::string& file, const std::string& kernel) {
  SimReport report;
  report.add(Finding{
      .kind = FindingKind::leak, .severity = Severity::warning, .message = kernel, .locations = {{"gone.cu", 3}}});
  report.add(raceIn(file, kernel));
  report.add(launchOf(file, kernel));
  report.add(Operation{1, "copy-to-device", "", 1, 16384, 0, true, {}, file, 1, 0, 0, 0, 0.01});
  report.add(Operation{2, "kernel", kernel, 1, 0, 0, false, {1}, file, 1, 0, 0, 0.01, 0.03});
  report.add(Operation{3, "memset", "", 2, 16384, 0, false, {}, file, 1, 0, 0, 0, 0.005});
  report.add(Operation{4, "copy-to-host", "", 2, 16384, 0, false, {2, 3}, file, 1, 0, 0, 0.03, 0.04});
  return report;
}

}  // namespace gpulab::report::sample
