// The messages between a program and a device in another process.
//
// The program sends an operation and gets a Reply. Before it replies, the device may send requests to the program, and
// gets an Answer to each. While the program serves a request it may have a page fault, and then it sends a nested
// operation.
#pragma once

#include "device/host_port.h"

namespace gpulab::sim::remote {

// The largest message that the device accepts: a module's PTX, and a little more.
constexpr std::size_t mostMessageBytes = 65 << 20;
// Copies are sent in pieces of this size.
constexpr std::size_t pieceBytes = 1 << 20;

struct Reply {
  DeviceState state;
  int error = cudaSuccess;
  std::optional<int> exitStatus{};  // If the program cannot go on.
  std::string result{};             // The operation's Result, from toWire().

  auto fields() { return std::tie(state, error, exitStatus, result); }
};

struct Read {
  Address from = 0;
  std::uint64_t bytes = 0;
  Place copy;

  auto fields() { return std::tie(from, bytes, copy); }
};

struct Write {
  Address to = 0;
  std::vector<std::byte> bytes;
  Place copy;

  auto fields() { return std::tie(to, bytes, copy); }
};

struct Answer {
  HostAnswer answer{};
  std::vector<std::byte> bytes{};  // For a Read.

  auto fields() { return std::tie(answer, bytes); }
};

using FromProgram = std::variant<AnyOperation, Answer>;
using FromDevice = std::variant<Reply, HostRequest, Read, Write>;

}  // namespace gpulab::sim::remote
