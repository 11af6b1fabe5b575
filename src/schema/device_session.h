// What a judge and the simulator's device say to each other, when the device runs in a process of its own.
//
//   device PROGRAM IMAGE...
//
// PROGRAM is the worker, whose source lines appear in findings. Each IMAGE is the device code of one of its source
// files, straight from the compiler. The device reads its settings from the environment, as a simulated program does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace gpulab::report {

// The descriptors that the device's process inherits.
constexpr int judgeSocketOfDevice = 3;
constexpr int programSocketOfDevice = 4;
constexpr int reportFileOfDevice = 5;

// A program uses the device at the other end of the socket that this variable names, in place of one of its own.
constexpr const char* deviceSocketVariable = "GPULAB_SIM_SOCKET";

// With this variable set, the results are those of the optimised build of each kernel, and not of the checked one.
constexpr const char* keepOptimizedBuildVariable = "GPULAB_SIM_KEEP_OPTIMIZED";

// With this one, counters come without estimates of time. A lab's limits need no more than that.
constexpr const char* countersAloneVariable = "GPULAB_SIM_COUNTERS_ALONE";
// With this one, only the optimised build runs, for its time. A value above 0 is the most steps that a launch may take:
// a longer one runs only a sample of its blocks.
constexpr const char* estimateVariable = "GPULAB_SIM_ESTIMATE";

// The vendor libraries that the lab allows, such as "cublas curand". The device refuses the calls of any other.
constexpr const char* allowedLibrariesVariable = "GPULAB_SIM_LIBRARIES";

// With this one, the device is ready to trace values. That makes all of its calls slower.
constexpr const char* traceValuesVariable = "GPULAB_SIM_TRACE_VALUES";

// An aligned word that nothing has set has this value when it reaches the host. As a float it is -3.85e8.
constexpr std::uint32_t unsetWord = 0xcdb7a5d3;

using Bytes = std::vector<std::byte>;

// An argument that the judge puts in device memory.
struct DeviceArray {
  std::string name;
  std::uint64_t elementBytes = 0;
  Bytes contents;
  bool countsAsWritten = false;  // False for an output, whose poison a kernel must not read.
  std::string typeName{};        // Of an element, such as "float". Empty for a struct.

  auto fields() { return std::tie(name, elementBytes, contents, countsAsWritten, typeName); }
};

// Data that crossed between the program's host code and the device.
struct Transfer {
  enum class Kind : std::uint8_t { toHost, toDevice, kernelArguments };

  Kind kind = Kind::toHost;
  Bytes bytes;

  auto fields() { return std::tie(kind, bytes); }
};

constexpr Transfer::Kind lastOf(Transfer::Kind) { return Transfer::Kind::kernelArguments; }

// After this many transfers in one call, further data is appended to the last transfer.
constexpr std::size_t mostTransfers = 50'000;

// The judge uses this to test whether results depend on the device. The device receives `filler` in place of each
// upload of `fromBytes` or more.
struct UploadOverride {
  std::uint64_t fromBytes = 0;
  std::byte filler{};

  auto fields() { return std::tie(fromBytes, filler); }
};

struct BeginCall {
  using Result = std::vector<std::uint64_t>;  // The arrays' addresses.

  std::vector<DeviceArray> arrays;
  std::optional<UploadOverride> tampering;
  bool tracesValues = false;

  auto fields() { return std::tie(arrays, tampering, tracesValues); }
};

// The simulated time of a call. It is all zeros if times were not estimated.
struct CallTime {
  double wholeMilliseconds = 0;
  double deviceMilliseconds = 0;  // Without the host's part.
  // It allocates, copies to or from the host, waits between jobs, or uses several streams.
  bool involvesHost = false;
  bool keepsMemory = false;  // It allocates more buffers than it frees, perhaps for later calls.

  auto fields() { return std::tie(wholeMilliseconds, deviceMilliseconds, involvesHost, keepsMemory); }
};

// Runs whatever is still queued, frees the arrays, and reports leaks.
struct EndCall {
  struct Result {
    std::vector<std::optional<Bytes>> arrays;  // Nothing for one that the program has freed.
    std::vector<Transfer> transfers;           // In their order, since the last call ended.
    CallTime time;

    auto fields() { return std::tie(arrays, transfers, time); }
  };
};

// Asks where an element's value came from, after a call that has traced its values.
struct ExplainValue {
  using Result = std::string;  // A finding, as a line of the report.

  std::string element;  // "out[3]"
  std::uint64_t address = 0;
  std::uint64_t arrayBegin = 0;
  std::uint64_t arrayBytes = 0;

  auto fields() { return std::tie(element, address, arrayBegin, arrayBytes); }
};

using JudgeRequest = std::variant<BeginCall, EndCall, ExplainValue>;

}  // namespace gpulab::report
