// The objects behind the handles of the host API.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "device/operations.h"
#include "gpulab_sim/runtime_types.h"

namespace gpulab::sim {

struct RegisteredKernel {
  std::optional<ModuleId> module{};
  std::string name{};
  std::optional<std::size_t> maxDynamicSharedBytes{};  // If the program has changed it.
  bool isFound = false;
  operation::FindKernel::Result facts{};  // Once it is found.
};

struct Graph {
  struct Node {
    std::optional<Work> work;  // Nothing for an empty node.
    Frontier after;            // Positions in `nodes`.
    cudaGraphNode_t handle = nullptr;
    std::optional<int> capturedStream = {};
  };
  std::vector<Node> nodes;
  std::uint64_t firstNodeNumber = 0;
  Frontier lastLaunch;  // The launches of one executable graph never overlap.
};

struct Capture {
  Graph graph;
  int originStream = 0;
  bool forbidsUnsafeCalls = false;
  bool invalidated = false;
  bool ended = false;
};

// The position of a stream, now or when an event was recorded. During a capture, it is a set of nodes in the graph.
struct Progress {
  Frontier queued;
  std::shared_ptr<Capture> capture;
  Frontier captured;

  [[nodiscard]] bool isCapturing() const { return capture && !capture->ended; }
};

struct Stream {
  int number = 0;
  unsigned flags = 0;
  int priority = 0;
  Progress progress;
};

struct Event {
  unsigned flags = 0;
  std::optional<double> recordedAt;  // By the host's simulated clock.
  Progress progress;
};

struct TextureArray {
  Address texels = 0;
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  // In texels, and at least 1 in each direction.

  [[nodiscard]] std::size_t texelBytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  [[nodiscard]] std::size_t rowBytes() const { return extent.width * texelBytes(); }
};

// Handles are never reused, so that the use of a destroyed one is always noticed.
template <class Handle, class Object>
class HandleTable {
 public:
  Handle add(Object object) {
    const auto handle = reinterpret_cast<Handle>(next += 16);
    objects.emplace(handle, std::move(object));
    return handle;
  }
  Object* find(Handle handle) {
    const auto found = objects.find(handle);
    return found == objects.end() ? nullptr : &found->second;
  }

  std::map<Handle, Object> objects;

 private:
  std::uintptr_t next = 0x1000;
};

}  // namespace gpulab::sim
