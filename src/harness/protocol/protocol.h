// What the judge and the worker say to each other: a Request and then a Reply over a socket, with the bulk of the data
// in shared memory. The worker first sends one Reply, to say that it is ready. Both sides come from one build.
#pragma once

#include <cstdint>

#include "harness/protocol/element.h"
#include "harness/protocol/random.h"

namespace gpulab::harness {

constexpr int socketDescriptor = 3;
constexpr int sharedMemoryDescriptor = 4;
constexpr int deviceSocketDescriptor = 5;  // Only in the simulator.
constexpr int maxArguments = 24;

// Poison patterns. When repeated, each is a NaN as a half, a bfloat16, a float and a double, and an unlikely integer.
// They differ so that we detect a copy from an input's guard zone to an output's.
constexpr std::uint16_t outputPoison = 0x7ff5;
constexpr std::uint16_t inputPoison = 0x7ff3;

enum class Place : std::uint32_t { value, host, device, pinned };
enum class Role : std::uint32_t { input, output, inPlace, scratch };

// In shared memory at `offset`: guardBytes, then the bytes of the value or array, then guardBytes.
struct Argument {
  char name[32];
  Place place;
  Role role;
  Element element;
  std::uint64_t elementBytes;
  std::uint64_t bytes;
  std::uint64_t guardBytes;
  std::uint64_t offset;
  bool shared;  // If not, the worker fills it: from the recipe if it has contents, else with poison.
  Recipe recipe;
  bool isPlacedByJudge;         // The judge itself writes the array to the simulated device, and reads it back.
  std::uint64_t deviceAddress;  // The array's address, if isPlacedByJudge.

  constexpr bool hasContents() const { return role == Role::input || role == Role::inPlace; }
  constexpr bool isOnHost() const { return place == Place::host || place == Place::pinned; }
  constexpr std::uint64_t guardedBytes() const { return bytes + 2 * guardBytes; }
};

enum class Command : std::uint32_t {
  call,        // Copy the arguments in, call, and copy them back.
  prepare,     // Fill the arguments and flush the cache.
  time,        // Call on what was prepared, and time the whole call.
  timeDevice,  // The same, but time only the device's work. The time is 0 if the host's part could not be hidden.
  sample,      // Fetch elements of one argument: shared memory has the indices, and the elements go after them.
};

struct Request {
  Command command;
  char function[64];
  std::uint32_t argumentCount;
  Argument arguments[maxArguments];
  std::uint64_t sharedBytes;
  std::uint64_t resultOffset;
  std::uint64_t resultBytes = 0;
  std::uint64_t flushBytes;
  std::uint32_t sampledArgument;
  std::uint64_t sampleOffset;
  std::uint64_t sampleCount;
};

struct Reply {
  char error[256];  // Empty if all went well. The worker ends after an error, which may be sticky.
  float milliseconds;
  std::uint64_t addresses[maxArguments];  // Of a call's arrays. They serve only to explain a wrong result.
};

}  // namespace gpulab::harness
