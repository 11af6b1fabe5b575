#include "device/repeats.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "base/system/wire.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostRecords = 64;
constexpr std::size_t mostBuffersRemembered = 4096;
// Hashing this many bytes takes a small share of the time of one step.
constexpr std::size_t bytesHashedPerStep = 4;
// For a launch that is known to be repeated, it may take about as long as the step.
constexpr std::size_t bytesHashedPerRepeatedStep = 64;

bool isSameLaunch(const Launch& one, const Launch& other) {
  const auto fieldsOf = [](const Launch& launch) {
    return std::tie(launch.kernel, launch.grid, launch.block, launch.dynamicSharedBytes, launch.arguments,
                    launch.cooperative, launch.mayOverlap, launch.peers);
  };
  return fieldsOf(one) == fieldsOf(other);
}

std::size_t bytesOf(const LaunchResult& result) {
  std::size_t bytes = result.output.size() + result.trace.sampledLines.size() * sizeof(SampledLineUse) +
                      result.footprint.size() * (sizeof(TouchedPage) + sizeof(Touch));
  for (const BlockTrace& block : result.trace.sample) {
    for (const WarpTrace& warp : block.warps) {
      bytes += sizeof warp + std::span(warp.runs).size_bytes() + std::span(warp.accesses).size_bytes() +
               std::span(warp.lines).size_bytes();
    }
  }
  return bytes;
}

}  // namespace

Repeats::Contents Repeats::contentsOf(const Allocation& buffer, bool needsFingerprint) {
  const auto known = lastHashed_.find(buffer.id);
  if (known != lastHashed_.end() && known->second.version == buffer.version) return known->second;
  if (!needsFingerprint || buffer.freed) return {buffer.version};

  XXH3_state_t hash;
  XXH3_128bits_reset(&hash);
  XXH3_128bits_update(&hash, buffer.data, buffer.bytes);
  const ByteStates* states = buffer.states.get();
  for (std::size_t offset = 0; states != nullptr && offset < buffer.bytes; offset += watchedPageBytes) {
    const std::uint8_t* details = states->detailsOf(offset >> watchedPageBits);
    const std::uint8_t summary[] = {states->at(offset), details != nullptr};
    XXH3_128bits_update(&hash, summary, sizeof summary);
    if (details != nullptr) XXH3_128bits_update(&hash, details, std::min(watchedPageBytes, buffer.bytes - offset));
  }
  if (lastHashed_.size() > mostBuffersRemembered) lastHashed_.clear();
  const XXH128_hash_t digest = XXH3_128bits_digest(&hash);
  return lastHashed_[buffer.id] = {buffer.version, Fingerprint(digest.low64, digest.high64)};
}

bool Repeats::holds(Allocation& buffer, const Contents& contents) {
  if (buffer.version == contents.version) return true;
  return contents.fingerprint && contentsOf(buffer, true).fingerprint == contents.fingerprint;
}

bool Repeats::replay(Record& record) {
  std::vector<std::pair<Allocation*, const Use*>> toRestore;
  for (const Use& use : record.uses) {
    Allocation* buffer = gpu_.memory.nearest(use.buffer.begin);
    if (buffer == nullptr || buffer->id != use.id || buffer->faultReported != use.faultReported ||
        buffer->managedPages.departures() != use.departures) {
      return false;
    }
    // What a launch only writes does not affect it, so its last results may simply stay there.
    if (!use.buffer.wasRead && holds(*buffer, use.after)) continue;
    if (!holds(*buffer, use.before)) return false;
    if (holds(*buffer, use.after)) continue;
    if (!use.result) return false;
    toRestore.emplace_back(buffer, &use);
  }
  for (const auto& [buffer, use] : toRestore) {
    std::ranges::copy(use->result->data, buffer->data);
    if (buffer->states != nullptr) buffer->states->copyFrom(*use->result->states, 0, 0, buffer->bytes);
    buffer->version = use->after.version;
  }
  return true;
}

std::size_t Repeats::budget() const {
  return (std::size_t{48} << 20) + gpu_.memory.bytesInUse(MemoryKind::device) / 32;
}

void Repeats::recordUse(Record& record, const UsedBuffer& used, const Contents& before, std::size_t mostHashedBytes) {
  Allocation& buffer = *gpu_.memory.nearest(used.begin);
  Use& use = record.uses.emplace_back(Use{used, buffer.id, buffer.faultReported, buffer.managedPages.departures(),
                                          before, contentsOf(buffer, buffer.bytes <= mostHashedBytes)});
  if (!used.wasWritten) use.before = use.after;
  if (!use.before.fingerprint || use.before.fingerprint == use.after.fingerprint || buffer.freed ||
      record.bytes + buffer.bytes > budget() / 2) {
    return;
  }
  use.result = {{buffer.data, buffer.data + buffer.bytes}, std::make_unique<ByteStates>(buffer.bytes)};
  if (buffer.states != nullptr) use.result->states->copyFrom(*buffer.states, 0, 0, buffer.bytes);
  record.bytes += buffer.bytes;
}

// Versions cost nothing to compare, but they differ once the same bytes are written again. Fingerprints show that too.
// They are taken if that is cheap beside the launch, and ever more seldom if its inputs keep changing.
void Repeats::runAndRecord(Record& record, const std::vector<Allocation*>& passed) {
  const Launch& launch = record.launch;
  const std::uint64_t leastSteps =
      volume(launch.grid) * (volume(launch.block) / gpu_.profile.warpSize + 1) * launch.kernel->entry->code.size();
  const std::size_t mostHashedBytes = record.misses == 0 ? leastSteps * bytesHashedPerStep
                                      : record.misses <= 2 || std::has_single_bit<unsigned>(record.misses)
                                          ? record.known.result.steps * bytesHashedPerRepeatedStep
                                          : 0;
  std::vector<Allocation*> likely = passed;
  for (const Use& use : std::exchange(record.uses, {})) likely.push_back(gpu_.memory.containing(use.buffer.begin));
  std::map<Address, Contents> before;
  for (const Allocation* buffer : likely) {
    if (buffer != nullptr) before[buffer->begin] = contentsOf(*buffer, buffer->bytes <= mostHashedBytes);
  }

  record.known = {};
  record.known.result = runKernel(gpu_, origins_, launch);
  const LaunchResult& result = record.known.result;
  record.bytes = bytesOf(result);
  record.isRepeatable = launch.kernel->isRepeatable && result.fault == Fault::none &&
                        result.profile.counters.pageFaults == 0 && !gpu_.settings.comparesBuilds &&
                        !gpu_.settings.debugs;
  for (const UsedBuffer& used : result.buffers) {
    Allocation& buffer = *gpu_.memory.nearest(used.begin);
    const Contents& contents = before.try_emplace(used.begin, Contents{buffer.version}).first->second;
    if (used.wasWritten) buffer.noteChange();
    if (record.isRepeatable) recordUse(record, used, contents, mostHashedBytes);
  }
}

KnownLaunch& Repeats::run(const Launch& launch, const std::vector<Allocation*>& passed) {
  const auto known =
      std::ranges::find_if(records_, [&](const Record& record) { return isSameLaunch(record.launch, launch); });
  const bool isNew = known == records_.end();
  if (isNew) {
    records_.push_front({launch});
  } else {
    records_.splice(records_.begin(), records_, known);
  }
  std::size_t bytes = 0, count = 0;
  records_.erase(
      std::find_if(std::next(records_.begin()), records_.end(),
                   [&](const Record& old) { return (bytes += old.bytes) > budget() || ++count == mostRecords; }),
      records_.end());

  Record& record = records_.front();
  if (record.isRepeatable && replay(record)) {
    record.misses = 0;
    return record.known;
  }
  record.launch = launch;
  record.misses += isNew ? 0 : 1;
  runAndRecord(record,
               launch.kernel->isRepeatable && !gpu_.settings.comparesBuilds ? passed : std::vector<Allocation*>());
  return record.known;
}

bool Repeats::isRepeated(const FillWork& fill, Allocation& buffer) {
  const auto last = lastFills_.find(buffer.id);
  if (last != lastFills_.end() && last->second.second == buffer.version && toWire(last->second.first) == toWire(fill))
    return true;
  buffer.noteChange();
  if (lastFills_.size() > mostBuffersRemembered) lastFills_.clear();
  lastFills_[buffer.id] = {fill, buffer.version};
  return false;
}

bool Repeats::isRepeated(const LibraryWork& call, const std::vector<Allocation*>& inputs,
                         const std::vector<Allocation*>& outputs) {
  const auto describe = [&] {
    std::string text = toWire(call);
    for (const auto* buffers : {&inputs, &outputs}) {
      for (const Allocation* buffer : *buffers) text += toWire(buffer->id, buffer->version);
    }
    return text;
  };
  const bool updatesItsInput = std::ranges::find_first_of(inputs, outputs) != inputs.end();
  if (!outputs.empty() && !updatesItsInput && lastLibraryCalls_[outputs[0]->id] == describe()) return true;
  for (Allocation* buffer : outputs) buffer->noteChange();
  if (lastLibraryCalls_.size() > mostBuffersRemembered) lastLibraryCalls_.clear();
  if (!outputs.empty()) lastLibraryCalls_[outputs[0]->id] = describe();
  return false;
}

// Host-visible buffers have the lowest addresses.
void Repeats::noteHostRan() {
  for (auto& [address, buffer] : gpu_.memory.all()) {
    if (!buffer.isHostVisible()) break;
    buffer.noteChange();
  }
}

}  // namespace gpulab::sim
