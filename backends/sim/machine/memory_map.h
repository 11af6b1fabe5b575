// The buffers of global memory, and where they lie.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "machine/byte_states.h"
#include "machine/managed_pages.h"
#include "machine/pages.h"
#include "ptx/code/addresses.h"
#include "ptx/code/instruction.h"

namespace gpulab::sim {

// Return addresses in the program's executable, as offsets from where it is loaded. The innermost comes first, and a
// zero ends the list. It is turned into a line only for a finding.
using CallStack = std::array<std::uint64_t, 40>;

// A line of device code, or of host code.
struct Place {
  SiteId site = noSite;
  CallStack hostStack{};

  auto fields() { return std::tie(hostStack); }  // Only the stack is serialised: the host cannot name a site.
};

// The host can also access `managed` and the kinds after it, at the same address as the device.
enum class MemoryKind : std::uint8_t { device, array, variable, constant, heap, managed, pinned, registered };

constexpr bool isHostVisible(MemoryKind kind) { return kind >= MemoryKind::managed; }
constexpr MemoryKind lastOf(MemoryKind) { return MemoryKind::registered; }

constexpr int mostDevices = 8;
using DeviceSet = std::uint32_t;  // A bit for each device.
constexpr DeviceSet deviceBit(int device) { return DeviceSet{1} << device; }

// A fill or a copy from the host that has covered only the start of a buffer.
struct ShortWrite {
  Place place;
  std::size_t bytes = 0;
};

struct Allocation {
  std::uint64_t id = 0;
  MemoryKind kind = MemoryKind::device;
  Address begin = 0;
  std::size_t bytes = 0;
  std::byte* data = nullptr;
  std::unique_ptr<ByteStates> states;  // Null if every byte counts as written, as when the host can write the buffer.
  // Equal versions of one buffer have equal bytes and states. Whatever changes those calls noteChange().
  std::uint64_t version = 0;
  std::uint64_t versionCount = 0;

  int device = 0;          // The device that it lies on, or for host memory the one that was current.
  std::uint64_t pool = 0;  // Not 0 if it comes from a memory pool. Then the pool decides which devices may use it.
  DeviceSet poolPeers = 0;

  bool freed = false;
  bool freeIsQueued = false;
  bool isVariable = false;
  bool belongsToGraph = false;  // Each launch of the graph allocates it again, so its record is never dropped.
  Place allocatedAt;
  Place freedAt;

  // The buffer's name and element type, for findings. They are learnt from the parameters of kernels.
  std::string name;
  const DataType* type = nullptr;
  bool hasFixedName = false;
  std::size_t pitch = 0;
  std::size_t rowBytes = 0;

  // These are for a pinned or managed buffer: see unset_pattern.h.
  bool startsUnset = false;
  bool holdsUnset = false;  // As of the latest launch that was given it.
  std::size_t lastUnsetOffset = 0;
  std::uint8_t unsetOrigin = neverWritten;  // Of an undefined value that a kernel has stored in it.

  int hostWrites = 0;
  std::optional<ShortWrite> shortWrite;  // Only while it is the one write from the host.

  bool faultReported = false;      // Do not also report its unwritten bytes.
  bool earlyFreeReported = false;  // Do not also report its second free.
  bool leakReported = false;

  ManagedPages managedPages;
  Pages storage;
  std::size_t guardBytes = 0;  // The size of the inaccessible region on each side of a pinned or managed buffer.

  void noteChange() { version = ++versionCount; }
  [[nodiscard]] bool isHostVisible() const { return sim::isHostVisible(kind); }
  [[nodiscard]] bool isOnPeerOf(int user) const { return device != user && !isHostVisible(); }
  // `peers` are the devices to which `user` has enabled peer access.
  [[nodiscard]] bool isReachableFrom(int user, DeviceSet peers) const {
    return !isOnPeerOf(user) || (pool != 0 ? poolPeers & deviceBit(user) : peers & deviceBit(device)) != 0;
  }
  [[nodiscard]] bool holds(Address address, std::size_t count) const {
    return address - begin <= bytes && count <= bytes - (address - begin);
  }
};

// Device buffers get addresses from the half of the address space that belongs to the Linux kernel. No host mapping can
// collide with them, and a host access to one faults.
constexpr Address firstDeviceAddress = 0xffff'9000'0000'0000;
constexpr Address lastDeviceAddress = 0xffff'f000'0000'0000;

class MemoryMap {
 public:
  // For memory that the host cannot reach. Throws std::bad_alloc.
  Allocation& allocate(MemoryKind kind, std::size_t bytes, const Place& place, int device = 0);
  // Gives a graph's buffer new memory at the address that it has had before. Throws std::bad_alloc.
  void revive(Allocation& allocation);
  // For memory at an address of the host's. The caller sets its `data`.
  Allocation& adopt(MemoryKind kind, Address begin, std::size_t bytes, const Place& place);
  // Whether adopt() may take this range.
  [[nodiscard]] bool isVacant(Address begin, std::size_t bytes) const;

  // Frees the memory. The record is kept for some time, so that a use after free can be explained.
  void release(Allocation& allocation, const Place& place);
  // Removes the oldest records of freed buffers, and returns them. Do not call it while a kernel runs, because a pass
  // holds references to records.
  std::vector<Allocation> dropOldRecords();

  // The buffer, freed or not, that the address lies in or was most likely derived from. Null if there is none.
  [[nodiscard]] Allocation* nearest(Address address);
  // The live buffer that the address lies in, or null.
  [[nodiscard]] Allocation* containing(Address address);

  [[nodiscard]] std::map<Address, Allocation>& all() { return allocations; }
  [[nodiscard]] std::size_t bytesInUse(MemoryKind kind) const { return inUse[static_cast<int>(kind)]; }
  // Of the buffers and arrays that the host has allocated there.
  [[nodiscard]] std::size_t bytesOnDevice(int device) const { return onDevice[device]; }

 private:
  Address findDeviceRange(std::size_t bytes);
  void giveStorage(Allocation& allocation, Pages storage);

  std::map<Address, Allocation> allocations;
  std::deque<Address> freedInOrder;
  std::array<std::size_t, 8> inUse{};
  std::array<std::size_t, mostDevices> onDevice{};
  std::uint64_t nextId = 1;
  Address nextDeviceAddress = firstDeviceAddress;
};

}  // namespace gpulab::sim
