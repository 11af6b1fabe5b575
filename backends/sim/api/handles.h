// The objects behind the handles of the host API.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <thread>
#include <unordered_map>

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

// The heap block or the stack frame that an address lay in.
struct HostOwner {
  Address address = 0;
  std::uint64_t identity = 0;
  std::thread::id stackOf{};
};

struct Graph {
  struct Node {
    std::optional<Work> work;  // Nothing for an empty node.
    Frontier after;            // Positions in `nodes`.
    cudaGraphNode_t handle = nullptr;
    std::optional<int> capturedStream = {};
    bool isInChild = false;  // The program sees only the empty node that follows a child graph's nodes.
    std::vector<HostOwner> hostOwners = {};
  };
  std::vector<Node> nodes;
  std::uint64_t firstNodeNumber = 0;
  Frontier lastLaunch;  // The launches of one executable graph never overlap.
};

struct Capture {
  Graph graph;
  int originStream = 0;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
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
  int device = 0;
  std::optional<EventWait> eventWait{};  // Since the host last waited for it.

  [[nodiscard]] bool isDefault() const { return number == 0; }
};

struct Event {
  unsigned flags = 0;
  std::optional<double> recordedAt;  // By the host's simulated clock.
  Progress progress;
  int device = 0;

  // For the help of a finding.
  EventWait records{};
  std::optional<int> unawaitedStream{};  // That of the latest record, until something waits for it.
};

struct MemoryPool {
  int device = 0;
  DeviceSet peers = 0;
  std::map<Address, std::uint64_t> buffers{};  // With their sizes.
  std::uint64_t usedBytes = 0;
  // By cudaMemPoolAttr. The policies of reuse change nothing here, and are only remembered.
  std::array<std::uint64_t, 9> attributes{0, 1, 1, 1};
};

// What the runtime keeps for each device.
struct DeviceContext {
  Stream defaultStream;
  Frontier destroyedStreams{};  // The pending work of destroyed streams. The default stream must still wait for it.
  std::optional<LandingCopy> landingCopy{};
  Frontier lastPeerCopy{};  // All later work waits for a copy between devices in a default stream.
  std::unordered_map<const void*, RegisteredKernel> kernels{};  // Those that it has used.
  cudaMemPool_t defaultPool = nullptr, currentPool = nullptr;
  unsigned flags = 0;
  std::array<std::size_t, 7> limits{1024, 1 << 20, 0, 2, 2048, 64, 0};  // By cudaLimit.
};

struct TextureArray {
  Address texels = 0;
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  // In texels, and at least 1 in each direction.
  cudaExtent requestedExtent{};
  unsigned flags = 0;
  Address surface = 0;  // Of its SurfaceLayout, once it has a surface object.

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
