// The address space that kernels see. Arrays are placed far apart, so an index out of bounds never reaches another
// array, and the nearest array is the one that the program meant.
#pragma once

#include <cstdint>

namespace gpulab::sim {

using Address = std::uint64_t;

// The top byte of an address selects its state space. Any other value of that byte means global memory.
enum class Window : std::uint8_t { shared = 0x10, local = 0x20, parameter = 0x30, function = 0x40 };

constexpr Window windowOf(Address address) { return static_cast<Window>(address >> 56); }

// The middle of a window, so that large offsets of either sign stay inside it.
constexpr Address windowBase(Window window) { return Address{static_cast<std::uint8_t>(window)} << 56 | 1ULL << 55; }

// This is added to the address of `array[row][column]` if the column lies past the end of its row, and twice if it is
// negative. The access then takes the slow path, which reports that and removes the tag. Correct code pays almost
// nothing, because the test is hoisted and folded like the rest of the address.
constexpr Address rowTag = Address{1} << 56;

constexpr Address rowTagsIn(Address address) {
  const Address top = address >> 56;
  const auto window = static_cast<Window>(top & ~Address{3});
  return window == Window::shared || window == Window::local ? (top & 3) * rowTag : 0;
}

// Addresses in the shared state space must fit 32 bits. Array 0 is the dynamic shared memory.
constexpr int sharedSlotBits = 20;
constexpr std::uint32_t maxSharedArrays = 2048;
constexpr Address sharedOffset(std::uint32_t array) { return (2 * Address{array} + 1) << (sharedSlotBits - 1); }
constexpr Address sharedArrayAt(Address address) { return (address - windowBase(Window::shared)) >> sharedSlotBits; }

// A thread's local variables are numbered through all the calls that are in progress.
constexpr int localSlotBits = 36;
constexpr Address localAddress(std::uint32_t object) {
  return windowBase(Window::local) + ((2 * Address{object} + 1) << (localSlotBits - 1));
}

constexpr int functionSlotBits = 4;
constexpr Address functionAddress(std::uint32_t number) {
  return windowBase(Window::function) + (Address{number} << functionSlotBits);
}

}  // namespace gpulab::sim
