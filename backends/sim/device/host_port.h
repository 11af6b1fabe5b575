// What the device asks of the program's process, while it carries out an operation.
#pragma once

#include <span>

#include "device/operations.h"

namespace gpulab::sim {

enum class HostPointer : std::uint8_t { unmapped, mapped, crossesStackFrames };

constexpr HostPointer lastOf(HostPointer) { return HostPointer::crossesStackFrames; }

namespace request {

// Makes pages for a pinned or managed buffer, with unmapped ones on each side.
struct Map {
  std::uint64_t bytes = 0;
  bool startsUnset = false;
  auto fields() { return std::tie(bytes, startsUnset); }
};

// Frees a buffer. Its addresses stay reserved, so that a use after free faults, until a request with `forgets` set.
struct Unmap {
  Address begin = 0;
  bool forgets = false;
  auto fields() { return std::tie(begin, forgets); }
};

struct Inspect {
  Address begin = 0;
  std::uint64_t bytes = 0;
  bool needsAllMapped = false;  // Check the whole range, and not only its first byte.
  auto fields() { return std::tie(begin, bytes, needsAllMapped); }
};

// Protects the pages that queued work uses, so that a host access to them faults. An empty list removes all guards.
struct Guard {
  std::vector<HostRange> ranges{};
  std::vector<HostRange> inSharedPages{};  // These can only be watched.
  auto fields() { return std::tie(ranges, inSharedPages); }
};

// A copy has brought the host unset bytes. Those that do not make a whole word are listed.
struct WatchUnset {
  std::vector<Address> looseBytes{};
  auto fields() { return std::tie(looseBytes); }
};

// The device has newer contents for these pages, which the host must fetch before it uses them.
struct Invalidate {
  HostRange pages;
  auto fields() { return std::tie(pages); }
};

struct Print {
  std::string text;
  auto fields() { return std::tie(text); }
};

}  // namespace request

using HostRequest = std::variant<request::Map, request::Unmap, request::Inspect, request::Guard, request::Invalidate,
                                 Patch, request::Print, HostFunctionWork, request::WatchUnset>;

struct HostAnswer {
  Address address = 0;  // These two answer Map. The address is 0 if there is no room.
  std::uint64_t guardBytes = 0;
  HostPointer pointer = HostPointer::unmapped;  // This answers Inspect.

  auto fields() { return std::tie(address, guardBytes, pointer); }
};

class HostPort {
 public:
  virtual ~HostPort() = default;

  virtual HostAnswer ask(const HostRequest& request) = 0;

  // `copy` is the place of the API call, which is reported if the memory is not mapped.
  virtual void read(Address from, std::span<std::byte> to, const Place& copy) = 0;
  virtual void write(Address to, std::span<const std::byte> from, const Place& copy) = 0;
};

}  // namespace gpulab::sim
