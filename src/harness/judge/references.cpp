#include "harness/references.h"

#include <future>
#include <thread>

namespace gpulab::harness {
namespace {

constexpr std::size_t elementsWorthAThread = 1 << 16;
constexpr std::size_t mostThreads = 32;

template <typename T, typename Visit>
void visitElements(const Array<T>& array, std::size_t first, std::size_t end, Visit visit) {
  if (!array.data.recipe) {
    for (std::size_t i = first; i < end; ++i) visit(array[i]);
    return;
  }
  const Recipe recipe = *array.data.recipe;  // A copy can stay in registers.
  auto low = static_cast<std::int64_t>(recipe.distribution.low);
  if (recipe.distribution.step == 1 && static_cast<double>(low) == recipe.distribution.low) {
    // Whole numbers need not go through double, which is slower.
    for (std::size_t i = first; i < end; ++i) visit(static_cast<T>(low + recipe.choiceAt(i)));
  } else {
    for (std::size_t i = first; i < end; ++i) visit(static_cast<T>(recipe.at(i)));
  }
}

// Splits `count` items into one chunk for each core, and returns work(first, end) for each chunk, in order.
template <typename Work>
auto workOnShares(std::size_t count, std::size_t elementsPerItem, Work work) {
  std::size_t cores = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, mostThreads);
  std::size_t shares = std::min(cores, count * elementsPerItem / elementsWorthAThread + 1);
  using Result = decltype(work(count, count));
  std::vector<std::future<Result>> running(shares);
  for (std::size_t i = 0; i < shares; ++i) {
    // If no thread can be started, the chunk runs in this thread.
    auto policy = i == 0 ? std::launch::deferred : std::launch::async | std::launch::deferred;
    running[i] = std::async(policy, work, count * i / shares, count * (i + 1) / shares);
  }
  std::vector<Result> results(shares);
  for (std::size_t i = 0; i < shares; ++i) results[i] = running[i].get();
  return results;
}

template <typename Work>
void forEachInParallel(std::size_t count, std::size_t elementsPerItem, Work work) {
  workOnShares(count, elementsPerItem, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) work(i);
    return end - first;
  });
}

template <typename T, typename BinOf>
std::vector<std::uint64_t> countIntoBins(const Array<T>& array, std::size_t bins, BinOf binOf) {
  auto countShare = [&](std::size_t first, std::size_t end) {
    std::vector<std::uint64_t> counts(bins);
    visitElements(array, first, end, [&](T value) { ++counts[binOf(value)]; });
    return counts;
  };
  std::vector<std::uint64_t> totals(bins);
  for (const auto& counts : workOnShares(array.size(), 1, countShare)) {
    for (std::size_t bin = 0; bin < bins; ++bin) totals[bin] += counts[bin];
  }
  return totals;
}

template <typename Sum, typename T>
Sum sumOfRange(const Array<T>& array, std::size_t first, std::size_t end) {
  Sum sum = 0;
  visitElements(array, first, end, [&](T value) { sum += value; });
  return sum;
}

std::vector<unsigned> sortAndPick(const Array<unsigned>& input, const Indices& places) {
  std::vector<unsigned> keys, picked;
  visitElements(input, 0, input.size(), [&](unsigned key) { keys.push_back(key); });
  std::ranges::sort(keys);
  for (std::uint64_t place : places) picked.push_back(keys[place]);
  return picked;
}

}  // namespace

double sumOf(const Array<float>& values) {
  auto sums = workOnShares(values.size(), 1,
                           [&](std::size_t first, std::size_t end) { return sumOfRange<double>(values, first, end); });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

std::vector<std::uint64_t> countBytes(const Array<unsigned char>& bytes) {
  constexpr std::size_t bins = 256;
  if (bytes.data.recipe && bytes.data.recipe->distribution.count == 1) {
    std::vector<std::uint64_t> counts(bins);
    counts[bytes[0]] = bytes.size();
    return counts;
  }
  return countIntoBins(bytes, bins, [](unsigned char byte) { return byte; });
}

// First sums the input in chunks.
// Each prefix sum then continues from the start of its chunk, or from the previous place.
std::vector<unsigned> prefixSumsAt(const Array<unsigned>& input, const Indices& places) {
  constexpr std::size_t pieceSize = 256;
  std::vector<unsigned> beforePiece(input.size() / pieceSize + 1);
  forEachInParallel(beforePiece.size() - 1, pieceSize, [&](std::size_t piece) {
    beforePiece[piece + 1] = sumOfRange<unsigned>(input, piece * pieceSize, (piece + 1) * pieceSize);
  });
  std::partial_sum(beforePiece.begin(), beforePiece.end(), beforePiece.begin());

  std::vector<unsigned> sums;
  std::size_t summedTo = 0;
  unsigned sum = 0;
  for (std::uint64_t place : places) {
    if (std::size_t pieceStart = place - place % pieceSize; summedTo < pieceStart) {
      summedTo = pieceStart;
      sum = beforePiece[place / pieceSize];
    }
    sum += sumOfRange<unsigned>(input, summedTo, place + 1);
    summedTo = place + 1;
    sums.push_back(sum);
  }
  return sums;
}

// A histogram of the keys' upper 16 bits tells which bucket holds each place. We then collect only those buckets.
std::vector<unsigned> sortedAt(const Array<unsigned>& input, const Indices& places) {
  if (places.size() == input.size()) return sortAndPick(input, places);
  constexpr std::size_t bucketCount = 1 << 16;
  auto bucketOfKey = [](unsigned key) { return key >> 16; };
  std::vector<std::uint64_t> ends = countIntoBins(input, bucketCount, bucketOfKey);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  auto bucketOfPlace = [&](std::uint64_t place) { return std::ranges::upper_bound(ends, place) - ends.begin(); };

  constexpr int unwanted = -1;
  std::vector<int> slotOfBucket(bucketCount, unwanted);
  for (std::size_t i = 0; i < places.size(); ++i) slotOfBucket[bucketOfPlace(places[i])] = static_cast<int>(i);
  auto slotsOfShares = workOnShares(input.size(), 1, [&](std::size_t first, std::size_t end) {
    std::vector<std::vector<unsigned>> slots(places.size());
    visitElements(input, first, end, [&](unsigned key) {
      if (int slot = slotOfBucket[bucketOfKey(key)]; slot != unwanted) slots[slot].push_back(key);
    });
    return slots;
  });

  std::vector<unsigned> keys(places.size());
  forEachInParallel(places.size(), input.size() / bucketCount, [&](std::size_t i) {
    std::size_t bucket = bucketOfPlace(places[i]), slot = slotOfBucket[bucket];
    std::vector<unsigned> members;
    for (const auto& slots : slotsOfShares) members.insert(members.end(), slots[slot].begin(), slots[slot].end());
    auto wanted = members.end() - static_cast<std::ptrdiff_t>(ends[bucket] - places[i]);
    std::nth_element(members.begin(), wanted, members.end());
    keys[i] = *wanted;
  });
  return keys;
}

}  // namespace gpulab::harness
