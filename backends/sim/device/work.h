// What can be put in a stream or a graph, as plain data.
#pragma once

#include <algorithm>
#include <optional>
#include <variant>

#include "gpulab_sim/library_call.h"
#include "gpulab_sim/runtime_types.h"
#include "machine/gpu.h"

namespace gpulab::sim {

using KernelId = std::uint32_t;
using JobId = std::uint64_t;

// The jobs that some work must wait for. The jobs that those wait for are implied, and need not be listed.
using Frontier = std::vector<JobId>;

inline void join(Frontier& frontier, const Frontier& other) {
  for (const JobId id : other) {
    if (std::find(frontier.begin(), frontier.end(), id) == frontier.end()) frontier.push_back(id);
  }
}

struct KernelWork {
  KernelId kernel = 0;
  Index3 grid{};
  Index3 block{};
  std::uint64_t dynamicSharedBytes = 0;
  std::uint64_t dynamicSharedLimit = 0;  // As cudaFuncSetAttribute has left it.
  bool cooperative = false;
  std::vector<std::byte> arguments{};

  auto fields() {
    return std::tie(kernel, grid, block, dynamicSharedBytes, dynamicSharedLimit, cooperative, arguments);
  }
};

// The source or the destination of a copy.
struct Strided {
  Address start = 0;
  std::uint64_t pitch = 0;
  std::uint64_t slicePitch = 0;

  auto fields() { return std::tie(start, pitch, slicePitch); }
};

struct Extent {
  std::uint64_t rowBytes = 0;
  std::uint64_t rows = 1;
  std::uint64_t slices = 1;

  [[nodiscard]] bool isEmpty() const { return rowBytes == 0 || rows == 0 || slices == 0; }
  auto fields() { return std::tie(rowBytes, rows, slices); }
};

// The number of bytes from the first to the last. On overflow it returns SIZE_MAX, which no buffer can hold.
inline std::size_t spanOf(const Strided& side, const Extent& extent) {
  std::uint64_t ofSlices = 0, ofRows = 0, span = 0;
  const bool overflows = __builtin_mul_overflow(extent.slices - 1, side.slicePitch, &ofSlices) ||
                         __builtin_mul_overflow(extent.rows - 1, side.pitch, &ofRows) ||
                         __builtin_add_overflow(ofSlices, ofRows, &span) ||
                         __builtin_add_overflow(span, extent.rowBytes, &span);
  return overflows ? SIZE_MAX : span;
}

struct CopyWork {
  Strided to;
  Strided from;
  Extent extent;
  int direction = cudaMemcpyDefault;
  bool isStaged = false;    // A pageable source is read at once, as it is for an asynchronous call.
  bool isCutShort = false;  // Because of a fault on the host's side, which has been reported.

  auto fields() { return std::tie(to, from, extent, direction, isStaged, isCutShort); }
};

struct FillWork {
  Strided to;
  Extent extent;
  std::uint32_t value = 0;
  std::uint32_t valueBytes = 1;

  auto fields() { return std::tie(to, extent, value, valueBytes); }
};

// The device sends these values back to the host when it is time to call the function.
struct HostFunctionWork {
  std::uint64_t function = 0;
  std::uint64_t data = 0;
  std::optional<std::uint64_t> callbackStream{};  // A callback is also given its stream.

  auto fields() { return std::tie(function, data, callbackStream); }
};

// cudaMallocAsync or cudaFreeAsync: the point in a stream at which the buffer's lifetime begins or ends.
struct LifetimeWork {
  Address buffer = 0;
  bool frees = false;
  bool isInGraph = false;

  auto fields() { return std::tie(buffer, frees, isInGraph); }
};

struct PrefetchWork {
  Address begin = 0;
  std::uint64_t bytes = 0;
  bool toDevice = false;

  auto fields() { return std::tie(begin, bytes, toDevice); }
};

using LibraryWork = gpulab_sim::LibraryCall;

struct Work {
  std::variant<KernelWork, CopyWork, FillWork, HostFunctionWork, LifetimeWork, PrefetchWork, LibraryWork> what;
  Place place{};
  int device = 0;

  // For the work of a graph, from 1: which launch of a graph queued it, and which node of an executable graph it is.
  std::uint64_t graphLaunch = 0;
  std::uint64_t graphNode = 0;

  auto fields() { return std::tie(what, place, device, graphLaunch, graphNode); }
};

}  // namespace gpulab::sim
