#include "observers/checks/streaming_log.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostRuns = 96;
constexpr std::size_t mostRunsToExtend = 8;

bool fitsGridPlaces(const Launch& launch) {
  return std::uint64_t{launch.grid[0]} * launch.block[0] <= UINT32_MAX &&
         std::uint64_t{launch.grid[1]} * launch.grid[2] * launch.block[1] * launch.block[2] <= UINT32_MAX;
}

}  // namespace

bool StreamingLog::Run::isLike(const Run& other) const {
  return site == other.site && time == other.time && barrierTime == other.barrierTime && bytes == other.bytes &&
         writes == other.writes;
}

LoggedAccess StreamingLog::Run::accessOf(int element, const Launch& launch) const {
  const auto [column, row] = placeOf(element);
  const std::uint32_t width = launch.block[0], height = launch.block[1] * launch.block[2];
  const std::uint64_t block = std::uint64_t{row / height} * launch.grid[0] + column / width;
  const auto thread = static_cast<std::uint16_t>(row % height * width + column % width);
  return {{blockNumberOf(block), time, thread, Strength::plain, false, site},
          barrierTime,
          static_cast<std::uint16_t>(begin + element * stride),
          bytes,
          writes};
}

bool StreamingLog::Run::extendBy(const Run& next) {
  Run joined = *this;
  if (count == 1) {
    // Threads may share an element only to read it.
    if (next.begin < begin + bytes && (next.begin != begin || writes)) return false;
    joined.stride = next.begin - begin;
    joined.goesDown = next.first.row != first.row;
  }
  const bool continues = next.begin == begin + count * joined.stride && next.first == joined.placeOf(count) &&
                         (next.count == 1 || (next.stride == joined.stride && !joined.goesDown));
  if (!continues || !isLike(next) || count + next.count > UINT16_MAX) return false;
  count += next.count;
  stride = joined.stride;
  goesDown = joined.goesDown;
  return true;
}

// It may answer `otherThreads` for patterns that it does not understand. `later` goes along a row.
[[gnu::noinline]] StreamingLog::Overlap StreamingLog::overlapOf(const Run& earlier, const Run& later) {
  if (earlier.end() <= later.begin || later.end() <= earlier.begin) return Overlap::none;
  const int stride = earlier.count > 1 ? earlier.stride : later.count > 1 ? later.stride : watchedPageBytes;
  if (stride < std::max(earlier.bytes, later.bytes) || (later.count > 1 && later.stride != stride))
    return Overlap::otherThreads;

  // The first element of `later` starts `phase` bytes after an element of `earlier`. It can touch that one and the
  // next.
  const int distance = later.begin - earlier.begin;
  const int phase = (distance % stride + stride) % stride, element = (distance - phase) / stride;
  const bool touchesThat = phase<earlier.bytes, touchesNext = phase + later.bytes> stride;
  if (!touchesThat && !touchesNext) return Overlap::none;
  const bool areSame = touchesThat != touchesNext && (later.count == 1 || !earlier.goesDown) &&
                       earlier.placeOf(touchesThat ? element : element + 1) == later.first;
  return areSame ? Overlap::sameThreads : Overlap::otherThreads;
}

bool StreamingLog::add(const Run& added) {
  // The last write to a byte must stay the last in the log, so a write may not join a run before one that it overlaps.
  std::size_t firstToExtend = runs_.size() - std::min(runs_.size(), mostRunsToExtend);
  bool isKnown = false;
  for (std::size_t at = 0; added.begin < highestEnd_ && at < runs_.size(); ++at) {
    const Run& run = runs_[at];
    const Overlap overlap = overlapOf(run, added);
    if (overlap == Overlap::otherThreads && (run.writes || added.writes)) return false;
    if (overlap != Overlap::sameThreads || run.writes != added.writes) continue;
    isKnown = run.isLike(added) && run.begin <= added.begin && added.end() <= run.end();
    if (added.writes) firstToExtend = std::max(firstToExtend, at + 1);
  }
  highestEnd_ = std::max<int>(highestEnd_, added.end());
  if (isKnown) return true;
  for (std::size_t at = runs_.size(); at-- > firstToExtend;) {
    if (runs_[at].extendBy(added)) return true;
  }
  if (runs_.size() == mostRuns) return false;
  runs_.push_back(added);
  return true;
}

// If a later run of the access is refused, the earlier ones stay in the log. That is harmless, because a thread does
// not race with itself.
bool StreamingLog::add(const OrderedAccess& ordered, LaneMask lanes, bool writes) {
  const Access& access = ordered.access;
  const Step& step = access.step;
  const Block& block = step.block;
  const Index3 &extent = block.launch().block, &grid = block.launch().grid;
  hasEnded_ |= step.instruction.strength != Strength::plain || !fitsGridPlaces(block.launch());
  const auto& [x, y, z] = step.warp.threadIndex;

  while (lanes != 0 && !hasEnded_) {
    const int lane = firstLane(lanes);
    int count = std::min<int>(std::countr_one(lanes >> lane), static_cast<int>(extent[0] - x[lane]));
    const auto stride = static_cast<std::int64_t>(count > 1 ? access.offsets[lane + 1] - access.offsets[lane] : 0);
    if (stride < access.bytes && (stride != 0 || writes)) count = 1;
    for (int next = 2; !access.stride && next < count; ++next) {
      if (access.offsets[lane + next] - access.offsets[lane] != static_cast<std::uint64_t>(next * stride)) count = next;
    }
    const std::uint32_t blockRow = block.position[2] * grid[1] + block.position[1];
    hasEnded_ = !add({{block.position[0] * extent[0] + x[lane], (blockRow * extent[2] + z[lane]) * extent[1] + y[lane]},
                      ordered.order.now,
                      ordered.order.barrierTime,
                      step.site(),
                      static_cast<std::uint16_t>(access.offsets[lane] % watchedPageBytes),
                      static_cast<std::uint16_t>(count > 1 ? stride : 0),
                      static_cast<std::uint16_t>(count),
                      static_cast<std::uint8_t>(access.bytes),
                      writes,
                      false});
    lanes &= ~firstLanes(lane + count);
  }
  return !hasEnded_;
}

}  // namespace gpulab::sim
