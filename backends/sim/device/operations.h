// The device boundary: every operation that the API can ask of the device. Each operation and its Result is plain data,
// so the device can be in the program's own process or in another. The device validates every operation.
#pragma once

#include "device/work.h"
#include "observers/finding.h"

namespace gpulab::sim {

// An operation throws this to make the API call return an error.
struct ApiError {
  cudaError_t code;
};

// An operation throws this when the program cannot go on, after it has reported why.
struct FatalError {
  int exitStatus;
};

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) throw ApiError{code};
}

// What the API must know after each operation.
struct DeviceState {
  std::array<int, mostDevices> stickyErrors{};
  // The host might wait for queued work by spinning on a flag in memory, without another API call.
  bool hostMaySpin = false;
  double hostSeconds = 0;   // The simulated time of the host's calls and waits so far.
  std::uint64_t waits = 0;  // How often the host has had to wait.
  bool isBusy = false;
  std::uint64_t errorCount = 0;  // Of the findings so far.

  auto fields() { return std::tie(stickyErrors, hostMaySpin, hostSeconds, waits, isBusy, errorCount); }
};

struct Nothing {};

using ModuleId = std::uint32_t;

// Memory that the host can reach.
struct HostRange {
  Address begin = 0;
  std::uint64_t bytes = 0;
  bool isWritten = false;

  auto operator<=>(const HostRange&) const = default;
  auto fields() { return std::tie(begin, bytes, isWritten); }
};

// Some bytes of a host-visible buffer, before and after the device changed them. Only those that differ are applied,
// since the host may have written the others meanwhile.
struct Patch {
  Address begin = 0;
  std::vector<std::byte> before{};
  std::vector<std::byte> after{};

  auto fields() { return std::tie(begin, before, after); }
};

// A copy from pageable memory that has returned, and whose bytes may not have arrived.
struct LandingCopy {
  Address begin = 0;
  std::uint64_t bytes = 0;
  Place place{};

  auto fields() { return std::tie(begin, bytes, place); }
};

// The latest cudaStreamWaitEvent of a stream, for the help of a finding.
struct EventWait {
  Place wait{};
  std::optional<Place> record{};
  std::optional<Place> replacedRecord{};  // One in another stream, which nothing had waited for.

  auto fields() { return std::tie(wait, record, replacedRecord); }
};

namespace operation {

struct Query {
  struct Result {
    std::uint32_t profile = 0;  // An index into deviceProfiles().
    std::uint64_t freeBytes = 0;
    std::uint64_t heapLimit = 0;
    bool estimatesTimes = false;
    int deviceCount = 1;

    auto fields() { return std::tie(profile, freeBytes, heapLimit, estimatesTimes, deviceCount); }
  };

  int device = 0;
  std::optional<std::uint64_t> newHeapLimit{};

  auto fields() { return std::tie(device, newHeapLimit); }
};

struct Compile {
  struct Source {
    std::string name;
    std::string text;

    auto fields() { return std::tie(name, text); }
  };
  struct Result {
    std::optional<std::string> ptx;  // Empty if the source does not compile.
    std::string log;

    auto fields() { return std::tie(ptx, log); }
  };

  std::vector<Source> files;         // The first is compiled, and may include the others.
  std::vector<std::string> options;  // In NVRTC's syntax.
  Place place{};

  auto fields() { return std::tie(files, options, place); }
};

// Only the checked PTX crosses the boundary. The device has the rest of an image from the compiler: see Modules.
struct Load {
  using Result = ModuleId;

  // The host's copy of a __device__, __constant__ or __managed__ variable.
  struct Variable {
    std::string name;
    Address hostAddress = 0;
    bool isManaged = false;

    auto fields() { return std::tie(name, hostAddress, isManaged); }
  };

  std::string ptx;
  std::vector<Variable> variables{};
  bool isAtRunTime = false;
  Place place{};

  auto fields() { return std::tie(ptx, variables, isAtRunTime, place); }
};

struct FindKernel {
  struct Result {
    KernelId id = 0;
    std::vector<std::array<std::uint64_t, 2>> parameters{};  // The offset and the size of each.
    std::uint64_t staticSharedBytes = 0;
    std::uint32_t maxThreads = 0;
    int registers = 0;

    auto fields() { return std::tie(id, parameters, staticSharedBytes, maxThreads, registers); }
  };

  std::optional<ModuleId> module;  // Nothing for a pointer that the program never registered.
  std::string name;
  int device = 0;
  Place place{};

  auto fields() { return std::tie(module, name, device, place); }
};

// The live buffer that an address lies in, if any.
struct FindBuffer {
  struct Buffer {
    Address begin = 0;
    std::uint64_t bytes = 0;
    MemoryKind kind = MemoryKind::device;
    int device = 0;

    auto fields() { return std::tie(begin, bytes, kind, device); }
  };
  using Result = std::optional<Buffer>;

  Address address = 0;
  bool isSymbol = false;  // The address is that of the host's copy of a variable.
  int device = 0;         // Whose copy of that variable is meant.
  Place place{};

  auto fields() { return std::tie(address, isSymbol, device, place); }
};

// A variable of a module that was loaded at run time.
struct FindVariable {
  using Result = FindBuffer::Buffer;
  ModuleId module = 0;
  std::string name;
  int device = 0;

  auto fields() { return std::tie(module, name, device); }
};

struct Allocate {
  using Result = Address;

  MemoryKind kind = MemoryKind::device;
  std::uint64_t bytes = 0;
  Place place{};
  Address hostAddress = 0;  // Of memory to register.
  std::uint64_t pitch = 0;
  std::uint64_t rowBytes = 0;
  int device = 0;
  std::uint64_t pool = 0;  // If not 0, it takes almost no time.
  DeviceSet poolPeers = 0;
  bool isForGraph = false;

  auto fields() {
    return std::tie(kind, bytes, place, hostAddress, pitch, rowBytes, device, pool, poolPeers, isForGraph);
  }
};

// Waits for all work first, unless the buffer is from a pool. MemoryKind::device stands for managed memory too.
struct Free {
  using Result = Nothing;

  MemoryKind kind = MemoryKind::device;
  Address address = 0;
  Place place{};

  auto fields() { return std::tie(kind, address, place); }
};

struct SetPeerAccess {
  using Result = Nothing;
  int device = 0;
  int peer = 0;
  bool isEnabled = false;

  auto fields() { return std::tie(device, peer, isEnabled); }
};

// Says which other devices may use the buffers of a memory pool.
struct SharePool {
  using Result = Nothing;
  std::uint64_t pool = 0;
  DeviceSet peers = 0;

  auto fields() { return std::tie(pool, peers); }
};

struct SetTexture {
  using Result = Nothing;

  std::uint64_t handle = 0;
  Address texels = 0;
  std::optional<Texture> texture{};  // If empty, the texture is destroyed.

  auto fields() { return std::tie(handle, texels, texture); }
};

struct Enqueue {
  struct Result {
    JobId job = 0;
    bool staysOnDevice = false;
    bool writesPageableMemory = false;
    bool uploadsPageableMemory = false;

    auto fields() { return std::tie(job, staysOnDevice, writesPageableMemory, uploadsPageableMemory); }
  };

  Work work;
  Frontier after{};
  int stream = 0;
  bool onlyChecks = false;                   // Check the work but do not queue it. This is for the nodes of a graph.
  std::optional<LandingCopy> landingCopy{};  // If the stream does not wait for it.
  std::optional<EventWait> eventWait{};

  auto fields() { return std::tie(work, after, stream, onlyChecks, landingCopy, eventWait); }
};

// Waits for queued work, and so makes it run. Free, Reset, Finish and a full queue also run it.
struct Wait {
  using Result = bool;  // Whether the work is done.

  // A poll answers "not done" the first time that it asks about some work, and runs the work the second time. A peek
  // only answers, and runs nothing.
  enum class Mode : std::uint8_t { forFrontier, forAll, forFrontierAndDevice, poll, peek };

  Mode mode = Mode::forAll;
  Frontier frontier{};
  int device = 0;

  auto fields() { return std::tie(mode, frontier, device); }
};

constexpr Wait::Mode lastOf(Wait::Mode) { return Wait::Mode::peek; }

// Asks when some work ended, in simulated seconds. It also tells the device of calls that take time and queue nothing.
struct Time {
  using Result = double;
  Frontier frontier{};
  bool endsInterval = false;  // Adds what a pair of events takes with nothing between them.
  std::uint32_t recordedEvents = 0;
  std::uint32_t instantiatedNodes = 0;

  auto fields() { return std::tie(frontier, endsInterval, recordedEvents, instantiatedNodes); }
};

// A named stretch of the host's time that ends now, for the timeline.
struct Range {
  using Result = Nothing;
  std::string name;
  double start = 0;
  Place place{};

  auto fields() { return std::tie(name, start, place); }
};

// Fetches the new contents of a page that the device has marked as stale with request::Invalidate.
struct Fetch {
  using Result = Patch;

  Address page = 0;

  auto fields() { return std::tie(page); }
};

// The host has had a fault. If the cause is a misuse of GPU memory, the device reports it and throws
// FatalError.
struct HostFault {
  enum class Cause : std::uint8_t { badAddress, stackOverflow, divisionByZero, trap, abort };
  struct Result {
    bool crashes = false;  // The fault is not related to the GPU. If false, the access can be retried.
    std::string line{};    // Of an abort.

    auto fields() { return std::tie(crashes, line); }
  };

  Address address = 0;
  Place place{};
  std::optional<bool> guardedWrite{};  // Set if the page was guarded for queued work. True for a write.
  std::optional<Place> copy{};         // The copy that was reading or writing there.
  bool isInCall = false;
  Cause cause = Cause::badAddress;

  auto fields() { return std::tie(address, place, guardedWrite, copy, isInCall, cause); }
};

constexpr HostFault::Cause lastOf(HostFault::Cause) { return HostFault::Cause::abort; }

// What one instruction of the host has done, since the last call, to memory that queued work uses.
struct HostAccesses {
  using Result = Nothing;

  std::vector<HostRange> ranges{};
  Place place{};

  auto fields() { return std::tie(ranges, place); }
};

// Host code has used a value that has the pattern of machine/unset_pattern.h.
struct UnsetRead {
  using Result = Nothing;

  Address address = 0;
  bool isAlone = false;  // Neither of the words next to it has the pattern.
  Place place{};

  auto fields() { return std::tie(address, isAlone, place); }
};

// Reports a fault that the API has detected without the device.
struct Report {
  using Result = Nothing;
  struct Cause {
    Place place{};
    Phrase label{};

    auto fields() { return std::tie(place, label); }
  };

  report::FindingKind kind = report::FindingKind::invalidCall;
  Phrase message{};
  Phrase label{};
  Phrase help{};
  Place place{};
  bool isWarning = false;
  std::optional<Cause> cause{};
  Evidence needs = Evidence::none;  // Without this in the source, nothing is reported.

  auto fields() { return std::tie(kind, message, label, help, place, isWarning, cause, needs); }
};

struct Reset {
  using Result = Nothing;

  int device = 0;
  Place place{};

  auto fields() { return std::tie(device, place); }
};

// The program ends.
struct Finish {
  using Result = int;  // The status that it should exit with because of its findings, or 0.
};

}  // namespace operation

using AnyOperation =
    std::variant<operation::Query, operation::Compile, operation::Load, operation::FindKernel, operation::FindBuffer,
                 operation::Allocate, operation::Free, operation::SetTexture, operation::Enqueue, operation::Wait,
                 operation::Time, operation::Fetch, operation::HostFault, operation::Report, operation::Reset,
                 operation::Finish, operation::FindVariable, operation::SetPeerAccess, operation::SharePool,
                 operation::Range, operation::HostAccesses, operation::UnsetRead>;

}  // namespace gpulab::sim
