// What can be put in a stream or a graph.
#pragma once

#include <bitset>
#include <functional>

#include "checks/footprint.h"

namespace gpulab::sim {

struct Job;

enum class WorkKind : std::uint8_t {
  Kernel,
  CopyToDevice,
  CopyToHost,
  CopyOnDevice,
  CopyOnHost,
  Memset,
  HostFunction,
  Allocate,
  Free,
  Prefetch,
  Marker
};

// Memory that the host can reach, and should leave alone until the work is done.
struct HostRange {
  Address begin = 0;
  std::size_t bytes = 0;
  bool isWritten = false;

  auto operator<=>(const HostRange&) const = default;
};

struct Work {
  WorkKind kind = WorkKind::Marker;
  std::string name;
  Place place;
  std::function<void(Job&)> run;
  std::vector<HostRange> hostRanges = {};
  std::size_t bytes = 0;
  bool pageable = false;
  // For the work of a graph, from 1: which launch of a graph queued it, and which node of an executable graph it is.
  std::uint64_t graphLaunch = 0;
  std::uint64_t graphNode = 0;
};

using JobId = std::uint64_t;
// The jobs that something comes after. Their own predecessors are implied.
using Frontier = std::vector<JobId>;

// The queue holds this many jobs. When it is full they all run, as if the host had synchronised.
constexpr std::size_t queueSlots = 4096;
using SlotSet = std::bitset<queueSlots>;

// Work that has been queued.
struct Job {
  Work work;
  JobId id = 0;
  std::size_t slot = 0;
  int stream = 0;
  Frontier after;
  SlotSet before;  // Everything in the queue that is certain to have finished first.
  bool mayOverlap = false;
  Footprint footprint;  // Filled in when it runs, if it may overlap.
};

}  // namespace gpulab::sim
