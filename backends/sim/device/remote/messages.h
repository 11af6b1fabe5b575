// What a program and a device in another process say to each other.
//
// The program sends an operation and gets a Reply. Before that, the device may ask things of the program, and gets an
// Answer to each. While the program works out an answer it may fault, and so send an operation of its own again.
#pragma once

#include "device/host_port.h"

namespace gpulab::sim::remote {

// The largest message that the device accepts: a module's PTX, and a little more.
constexpr std::size_t mostMessageBytes = 65 << 20;
// Copies cross in pieces of this size.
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
