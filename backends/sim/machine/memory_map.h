// The buffers of global memory, and where they lie.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <string>

#include "machine/managed_pages.h"
#include "machine/pages.h"
#include "ptx/addresses.h"
#include "ptx/instruction.h"

namespace gpulab::sim {

// Return addresses in the host program, innermost first and ended by a null. Turned into a line only for a finding.
using CallStack = std::array<void*, 16>;

// A line of device code, or of host code.
struct Place {
  SiteId site = noSite;
  CallStack hostStack{};
};

// From Managed on, the host can use the memory too, and at the same address.
enum class MemoryKind : std::uint8_t { Device, Array, Variable, Constant, Heap, Managed, Pinned, Registered };

struct Allocation {
  std::uint64_t id = 0;
  MemoryKind kind = MemoryKind::Device;
  Address begin = 0;
  std::size_t bytes = 0;
  std::byte* data = nullptr;
  std::uint8_t* state = nullptr;  // For each byte, whether it was ever written. Null where the host may have done so.

  bool freed = false;
  bool freeIsQueued = false;
  bool isVariable = false;
  Place allocatedAt;
  Place freedAt;

  // What the program calls it and keeps in it, as far as its kernels' parameters have shown.
  std::string name;
  const DataType* type = nullptr;
  bool hasFixedName = false;
  std::size_t pitch = 0;
  std::size_t rowBytes = 0;

  bool excused = false;  // A reported fault kept it from being written, so its gaps are no news.
  bool leakReported = false;

  ManagedPages managedPages;
  Pages storage;
  std::size_t guardBytes = 0;  // On each side of a mapping of our own for the host.

  [[nodiscard]] bool isHostVisible() const { return kind >= MemoryKind::Managed; }
  [[nodiscard]] bool holds(Address address, std::size_t count) const {
    return address - begin <= bytes && count <= bytes - (address - begin);
  }
};

// Device buffers get addresses from the half of the address space that belongs to the kernel. No host mapping can
// collide with them, and a host access to one faults.
constexpr Address firstDeviceAddress = 0xffff'9000'0000'0000;
constexpr Address lastDeviceAddress = 0xffff'f000'0000'0000;

class MemoryMap {
 public:
  // Throws std::bad_alloc.
  Allocation& allocate(MemoryKind kind, std::size_t bytes, const Place& place);
  // For memory that the host program owns.
  Allocation& adopt(MemoryKind kind, void* memory, std::size_t bytes, const Place& place);
  // The record stays for a while, to explain a later use.
  void release(Allocation& allocation, const Place& place);
  // Not while a kernel runs, since it holds on to records.
  void dropOldRecords();

  // The buffer, freed or not, that the address lies in or was most likely derived from. Null if there is none.
  [[nodiscard]] Allocation* nearest(Address address);
  // The live buffer that the address lies in, or null.
  [[nodiscard]] Allocation* containing(Address address);

  [[nodiscard]] std::map<Address, Allocation>& all() { return allocations; }
  [[nodiscard]] std::size_t bytesInUse(MemoryKind kind) const { return inUse[static_cast<int>(kind)]; }

 private:
  Allocation& insert(MemoryKind kind, Address begin, std::size_t bytes, const Place& place);
  Address findDeviceRange(std::size_t bytes);
  void forget(Address begin);

  std::map<Address, Allocation> allocations;
  std::deque<Address> freedInOrder;
  std::array<std::size_t, 8> inUse{};
  std::uint64_t nextId = 1;
  Address nextDeviceAddress = firstDeviceAddress;
  std::size_t hostMappings = 0;
};

}  // namespace gpulab::sim
