#include "observers/debugger/value_history.h"

#include "base/utility/reversed.h"
#include "observers/debugger/value_text.h"
#include "observers/describe.h"
#include "observers/finding_log.h"

namespace gpulab::sim {

void ValueSources::add(const ValueSources& other) {
  if (nonFinite == 0) nonFinite = other.nonFinite;
  hasMoreLoads |= other.hasMoreLoads;
  if (other.loads[0] == 0 || other.loads == loads) return;
  std::array<std::uint32_t, 12> all{};
  const auto count = std::set_union(loads.begin(), std::ranges::find(loads, 0), other.loads.begin(),
                                    std::ranges::find(other.loads, 0), all.begin()) -
                     all.begin();
  std::copy_n(all.begin(), loads.size(), loads.begin());
  if (count <= std::ssize(loads)) return;
  const auto half = std::ssize(loads) / 2;
  std::copy_n(all.begin() + count - half, half, loads.begin() + half);
  hasMoreLoads = true;
}

const ValueHistory::Write* ValueHistory::writeAt(const Writes& writes, Address address) {
  const Write* latest = nullptr;
  for (Address alignment = 1, last = 0; alignment <= sizeof(std::uint64_t) && !writes.empty(); alignment *= 2) {
    const Address start = address - address % alignment;
    const auto found = std::exchange(last, start) != start ? writes.find(start) : writes.end();
    if (found == writes.end() || address - start >= found->second.bytes) continue;
    if (latest == nullptr || found->second.order > latest->order) latest = &found->second;
  }
  return latest;
}

ValueHistory::Thread ValueHistory::threadOf(const Step& step, int lane) const {
  return {static_cast<std::uint32_t>(launches_.size() - 1), step.warp.firstThread + lane, step.block.index,
          step.site()};
}

std::uint32_t ValueHistory::idOf(const Region& region) {
  const auto [id, isNew] = regionIds_.try_emplace({launches_.size(), region.begin}, regions_.size());
  if (isNew) {
    Region& kept = regions_.emplace_back(region);
    kept.name = *names_.emplace(region.name).first;
    kept.allocation = region.allocation != nullptr && !region.allocation->isVariable ? &anyBuffer_ : nullptr;
  }
  return id->second;
}

bool ValueHistory::followsValues() const {
  constexpr std::uint64_t mostSteps = 5'000'000, mostRecords = 4'000'000;
  return steps < mostSteps && loads.size() + nonFinites.size() < mostRecords;
}

Phrase ValueHistory::nameOf(const Thread& thread) const {
  const LaunchShape& launch = launches_[thread.launch];
  return phrase("{} of block {}", phrase("thread {}", describeIndex(thread.thread, launch.block)),
                describeIndex(thread.block, launch.grid));
}

Phrase ValueHistory::describe(const Load& load) const {
  const Region& region = regions_[load.region];
  Phrase text = describeElement(region, static_cast<std::int64_t>(load.offset), load.bytes);
  const DataType* type = innermostElement(region.type);
  if (type != nullptr && isShownAsNumber(*type) && type->bytes == load.bytes)
    text += " = " + numberText(*type, load.bits);
  return text;
}

void ValueHistory::addWrite(Finding& finding, const std::string& element, const Write& write) const {
  finding.message = phrase("{} wrote {}, in {}", nameOf(write.writer), element, launches_[write.writer.launch].kernel);
  finding.locations.insert(finding.locations.begin(),
                           {{write.writer.site},
                            write.atomicUpdates > 1 ? phrase("it is the last of {} atomic updates", write.atomicUpdates)
                                                    : phrase("it is written here")});
  if (!write.hasSources) {
    finding.notes.push_back(
        {phrase("this call is too long to follow each value; `gpulab debug` can watch the element")});
    return;
  }
  const ValueSources& sources = write.sources;
  for (std::uint32_t id = sources.nonFinite; id != 0; id = nonFinites[id].earlier) {
    const NonFinite& made = nonFinites[id];
    finding.locations.push_back({{made.maker.site},
                                 made.isNan
                                     ? phrase("{} makes the first NaN here: {}", nameOf(made.maker), made.operation)
                                     : phrase("{} makes an infinity here: {}", nameOf(made.maker), made.operation)});
  }
  std::set<SiteId> shownWriters;
  for (const std::uint32_t id : sources.loads) {
    if (id == 0) break;
    const Load& load = loads[id];
    finding.locations.push_back({{load.site}, phrase("it is computed from {}", describe(load))});
    if (load.writer.site != noSite && shownWriters.insert(load.writer.site).second)
      finding.locations.push_back(
          {{load.writer.site}, phrase("{} has written {} here", nameOf(load.writer), describe(load))});
  }
  if (sources.loads[0] == 0) finding.notes.push_back({phrase("its value is computed from no element of any array")});
  if (sources.hasMoreLoads)
    finding.notes.push_back({phrase("it is computed from more elements; these are the first and the last three")});
}

void ValueHistory::addNearestWrite(Finding& finding, Address address, Address begin, std::size_t bytes) const {
  const Writes::value_type* nearest = nullptr;
  const auto distance = [&](Address other) {
    return std::pair(std::max(other, address) - std::min(other, address), other);
  };
  for (const Writes::value_type& write : globalWrites) {
    if (write.first - begin < bytes && (nearest == nullptr || distance(write.first) < distance(nearest->first)))
      nearest = &write;
  }
  if (nearest != nullptr) {
    const Write& write = nearest->second;
    finding.locations.push_back({{write.writer.site},
                                 phrase("the nearest element that is written has the index {}, and {} writes it here",
                                        (nearest->first - begin) / write.bytes, nameOf(write.writer))});
  }
  const auto isShort = [&](const Transfer& transfer) {
    return transfer.to == begin && transfer.bytes <= address - begin;
  };
  if (const auto last = std::find_if(transfers_.rbegin(), transfers_.rend(), isShort); last != transfers_.rend()) {
    finding.locations.push_back({last->place, phrase("this sets only {} of the array's {}",
                                                     countOf(last->bytes, "byte"), countOf(bytes, "byte"))});
  }
  constexpr std::size_t mostLaunchesShown = 3;
  for (const LaunchShape& launch : std::span(launches_).first(std::min(launches_.size(), mostLaunchesShown))) {
    finding.notes.push_back({phrase("{} ran with {} of {}", launch.kernel, countOf(volume(launch.grid), "block"),
                                    countOf(volume(launch.block), "thread"))});
  }
  if (launches_.empty()) finding.notes.push_back({phrase("no kernel was launched")});
}

Finding ValueHistory::explain(const std::string& element, Address address, Address arrayBegin,
                              std::size_t arrayBytes) const {
  Finding finding;
  finding.message = phrase("no thread wrote {}", element);
  std::uint64_t before = UINT64_MAX;
  for (const Transfer& transfer : reversed(transfers_)) {
    const Write* write = writeAt(globalWrites, address);
    if (write != nullptr && write->order < before && write->order > transfer.order) break;
    if (address - transfer.to >= transfer.bytes) continue;
    finding.locations.push_back(
        {transfer.place, transfer.from != 0 ? phrase("it is copied here") : phrase("the host sets it here")});
    before = transfer.order;
    if (transfer.from == 0) {
      addNearestWrite(finding, address, arrayBegin, arrayBytes);
      if (write != nullptr) finding.message = phrase("the host has overwritten {}", element);
      return finding;
    }
    arrayBegin += transfer.from - transfer.to;
    address += transfer.from - transfer.to;
  }
  const Write* write = writeAt(globalWrites, address);
  if (write == nullptr) {
    addNearestWrite(finding, address, arrayBegin, arrayBytes);
  } else if (write->order < before) {
    addWrite(finding, element, *write);
  } else {
    finding.message = phrase("{} comes from a copy, whose source was written again later", element);
  }
  return finding;
}

}  // namespace gpulab::sim
