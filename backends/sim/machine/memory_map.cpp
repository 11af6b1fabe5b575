#include "machine/memory_map.h"

#include <new>

#include "base/utility/round_up.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t freedRecordsKept = 4096;
constexpr std::size_t widestGap = std::size_t{64} << 30;

// The gap between buffers. At first it is wide enough for any 32-bit index into floats. It shrinks as the program uses
// up the address range.
std::size_t gapAfter(Address address) {
  const Address third = (lastDeviceAddress - firstDeviceAddress) / 3;
  const Address used = address - firstDeviceAddress;
  return used < third ? widestGap : used < 2 * third ? 1 << 30 : 1 << 22;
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

Allocation& MemoryMap::adopt(MemoryKind kind, Address begin, std::size_t bytes, const Place& place) {
  Allocation& allocation = allocations[begin] = {};
  allocation.id = nextId++;
  allocation.kind = kind;
  allocation.begin = begin;
  allocation.bytes = bytes;
  allocation.allocatedAt = place;
  inUse[static_cast<int>(kind)] += bytes;
  return allocation;
}

void MemoryMap::giveStorage(Allocation& allocation, Pages storage) {
  preferHugePages(storage.get(), allocation.bytes);
  allocation.data = storage.get();
  allocation.storage = std::move(storage);
  allocation.states = std::make_unique<ByteStates>(allocation.bytes);
  if (allocation.kind <= MemoryKind::array) onDevice[allocation.device] += allocation.bytes;
}

Allocation& MemoryMap::allocate(MemoryKind kind, std::size_t bytes, const Place& place, int device) {
  if (bytes > lastDeviceAddress - firstDeviceAddress) throw std::bad_alloc();
  Pages storage = allocatePages(roundUp(bytes, 16));
  Allocation& allocation = adopt(kind, findDeviceRange(bytes), bytes, place);
  allocation.device = device;
  giveStorage(allocation, std::move(storage));
  return allocation;
}

void MemoryMap::revive(Allocation& allocation) {
  giveStorage(allocation, allocatePages(roundUp(allocation.bytes, 16)));
  inUse[static_cast<int>(allocation.kind)] += allocation.bytes;
  allocation.freed = false;
  allocation.noteChange();
}

bool MemoryMap::isVacant(Address begin, std::size_t bytes) const {
  constexpr Address endOfHost = Address{1} << 56;
  if (begin == 0 || bytes == 0 || begin >= endOfHost || bytes > endOfHost - begin) return false;
  const auto after = allocations.lower_bound(begin + bytes);
  return after == allocations.begin() || std::prev(after)->first + std::prev(after)->second.bytes <= begin;
}

void MemoryMap::release(Allocation& allocation, const Place& place) {
  inUse[static_cast<int>(allocation.kind)] -= allocation.bytes;
  if (allocation.kind <= MemoryKind::array) onDevice[allocation.device] -= allocation.bytes;
  if (allocation.kind == MemoryKind::registered) {
    allocations.erase(Address{allocation.begin});
    return;
  }
  allocation.freed = true;
  allocation.freedAt = place;
  allocation.storage.reset();
  allocation.states.reset();
  allocation.noteChange();
  if (!allocation.belongsToGraph) freedInOrder.push_back(allocation.begin);
}

std::vector<Allocation> MemoryMap::dropOldRecords() {
  std::vector<Allocation> dropped;
  for (; freedInOrder.size() > freedRecordsKept; freedInOrder.pop_front()) {
    dropped.push_back(std::move(allocations.extract(freedInOrder.front()).mapped()));
  }
  return dropped;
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
