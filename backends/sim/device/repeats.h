// Programs repeat a launch many times in order to time it. If its arguments and all that it reads are as they were when
// it last ran, it would do the same again. So this keeps what a launch did, and replays that.
#pragma once

#include <list>

#include "device/work.h"
#include "launch/run_kernel.h"
#include "timing/kernel_time.h"

namespace gpulab::sim {

struct KnownLaunch {
  LaunchResult result;
  KnownTimes times;
};

class Repeats {
 public:
  Repeats(Gpu& gpu, Origins& origins) : gpu_(gpu), origins_(origins) {}

  // Runs the launch, or has the same effect without that. `passed` are the buffers that it is likely to use. The result
  // lasts until the next call.
  KnownLaunch& run(const Launch& launch, const std::vector<Allocation*>& passed);

  // Whether this work made the last change to its buffers, from the same inputs. If not, the caller must now make it.
  bool isRepeated(const FillWork& fill, Allocation& buffer);

  bool isRepeated(const LibraryWork& call, const std::vector<Allocation*>& inputs,
                  const std::vector<Allocation*>& outputs);
  // Call this when the host may have written pinned or managed memory.
  void noteHostRan();

  // For a change other than to memory that a kernel could observe.
  void forget() { records_.clear(); }

 private:
  using Fingerprint = std::pair<std::uint64_t, std::uint64_t>;

  // Identifies what a buffer held at some time.
  struct Contents {
    std::uint64_t version = 0;
    std::optional<Fingerprint> fingerprint{};
  };

  struct Snapshot {
    std::vector<std::byte> data;
    std::unique_ptr<ByteStates> states;
  };

  struct Use {
    UsedBuffer buffer;
    std::uint64_t id = 0;
    bool faultReported = false;
    std::uint64_t departures = 0;
    Contents before, after;
    std::optional<Snapshot> result{};  // Only for a small buffer that the launch wrote.
  };

  struct Record {
    Launch launch;
    KnownLaunch known{};
    std::vector<Use> uses{};
    bool isRepeatable = false;
    int misses = 0;  // How often in a row it had to run again.
    std::size_t bytes = 0;
  };

  Contents contentsOf(const Allocation& buffer, bool needsFingerprint);
  bool holds(Allocation& buffer, const Contents& contents);
  bool replay(Record& record);
  void runAndRecord(Record& record, const std::vector<Allocation*>& passed);
  void recordUse(Record& record, const UsedBuffer& used, const Contents& before, std::size_t mostHashedBytes);
  [[nodiscard]] std::size_t budget() const;

  Gpu& gpu_;
  Origins& origins_;
  std::list<Record> records_;                                              // The latest is first.
  std::map<std::uint64_t, Contents> lastHashed_;                           // By the buffer's id.
  std::map<std::uint64_t, std::pair<FillWork, std::uint64_t>> lastFills_;  // With the version that each one made.
  std::map<std::uint64_t, std::string> lastLibraryCalls_;                  // With the versions that each one left.
};

}  // namespace gpulab::sim
