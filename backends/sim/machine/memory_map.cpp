#include "machine/memory_map.h"

#include <sys/mman.h>

#include <new>

#include "ptx/round_up.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t freedRecordsKept = 4096;
constexpr std::size_t widestGap = std::size_t{64} << 30;

// Wide enough for any 32-bit index into floats at first, and narrower once a program has used up many.
std::size_t gapAfter(Address address) {
  const Address third = (lastDeviceAddress - firstDeviceAddress) / 3;
  const Address used = address - firstDeviceAddress;
  return used < third ? widestGap : used < 2 * third ? 1 << 30 : 1 << 22;
}

std::size_t wholePages(std::size_t bytes) { return roundUp(bytes, hostPageBytes()); }

std::byte* mapWithGuards(std::size_t bytes, std::size_t guardBytes) {
  void* reserved =
      mmap(nullptr, wholePages(bytes) + 2 * guardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reserved == MAP_FAILED) return nullptr;
  std::byte* memory = static_cast<std::byte*>(reserved) + guardBytes;
  if (mprotect(memory, wholePages(bytes), PROT_READ | PROT_WRITE) == 0) return memory;
  munmap(reserved, wholePages(bytes) + 2 * guardBytes);
  return nullptr;
}

// How far an address lies outside a buffer.
Address distance(const Allocation& allocation, Address address) {
  if (address < allocation.begin) return allocation.begin - address;
  return address - allocation.begin < allocation.bytes ? 0 : address - allocation.begin - allocation.bytes + 1;
}

Address reach(const Allocation& allocation) {
  if (!allocation.isHostVisible()) return widestGap;
  return allocation.guardBytes;
}

}  // namespace

Address MemoryMap::findDeviceRange(std::size_t bytes) {
  for (int wraps = 0; wraps < 2;) {
    const std::size_t gap = gapAfter(nextDeviceAddress);
    const Address begin = nextDeviceAddress;
    const Address end = roundUp(begin + bytes + gap, gap);
    if (end > lastDeviceAddress) {
      nextDeviceAddress = firstDeviceAddress;
      ++wraps;
      continue;
    }
    nextDeviceAddress = end;
    const auto last = allocations.lower_bound(end);
    if (last == allocations.begin() || std::prev(last)->first + std::prev(last)->second.bytes < begin) return begin;
  }
  throw std::bad_alloc();
}

Allocation& MemoryMap::insert(MemoryKind kind, Address begin, std::size_t bytes, const Place& place) {
  Allocation& allocation = allocations[begin] = {};
  allocation.id = nextId++;
  allocation.kind = kind;
  allocation.begin = begin;
  allocation.bytes = bytes;
  allocation.allocatedAt = place;
  inUse[static_cast<int>(kind)] += bytes;
  return allocation;
}

Allocation& MemoryMap::allocate(MemoryKind kind, std::size_t bytes, const Place& place) {
  if (kind < MemoryKind::Managed) {
    const std::size_t padded = roundUp(bytes, 16);
    Pages storage = allocatePages(2 * padded);
    Allocation& allocation = insert(kind, findDeviceRange(bytes), bytes, place);
    allocation.data = storage.get();
    allocation.state = reinterpret_cast<std::uint8_t*>(storage.get() + padded);
    allocation.storage = std::move(storage);
    return allocation;
  }
  // A limit on the address space refuses wide guards.
  for (const std::size_t guardBytes : {std::size_t{hostMappings < 256 ? 64U << 20 : 1U << 20}, hostPageBytes()}) {
    if (std::byte* memory = mapWithGuards(bytes, guardBytes)) {
      ++hostMappings;
      Allocation& allocation = adopt(kind, memory, bytes, place);
      allocation.guardBytes = guardBytes;
      return allocation;
    }
  }
  throw std::bad_alloc();
}

Allocation& MemoryMap::adopt(MemoryKind kind, void* memory, std::size_t bytes, const Place& place) {
  Allocation& allocation = insert(kind, reinterpret_cast<Address>(memory), bytes, place);
  allocation.data = static_cast<std::byte*>(memory);
  return allocation;
}

void MemoryMap::release(Allocation& allocation, const Place& place) {
  inUse[static_cast<int>(allocation.kind)] -= allocation.bytes;
  if (allocation.kind == MemoryKind::Registered) return forget(allocation.begin);
  if (allocation.guardBytes != 0) {
    madvise(allocation.data, wholePages(allocation.bytes), MADV_DONTNEED);
    mprotect(allocation.data, wholePages(allocation.bytes), PROT_NONE);
  }
  allocation.freed = true;
  allocation.freedAt = place;
  allocation.storage.reset();
  freedInOrder.push_back(allocation.begin);
}

void MemoryMap::dropOldRecords() {
  for (; freedInOrder.size() > freedRecordsKept; freedInOrder.pop_front()) forget(freedInOrder.front());
}

void MemoryMap::forget(Address begin) {
  const Allocation& allocation = allocations.at(begin);
  if (allocation.guardBytes != 0) {
    munmap(allocation.data - allocation.guardBytes, wholePages(allocation.bytes) + 2 * allocation.guardBytes);
  }
  allocations.erase(begin);
}

Allocation* MemoryMap::nearest(Address address) {
  const auto above = allocations.upper_bound(address);
  Allocation* best = above == allocations.begin() ? nullptr : &std::prev(above)->second;
  if (above != allocations.end() && (best == nullptr || distance(above->second, address) < distance(*best, address))) {
    best = &above->second;
  }
  return best != nullptr && distance(*best, address) <= reach(*best) ? best : nullptr;
}

Allocation* MemoryMap::containing(Address address) {
  Allocation* allocation = nearest(address);
  return allocation != nullptr && !allocation->freed && allocation->holds(address, 1) ? allocation : nullptr;
}

}  // namespace gpulab::sim
