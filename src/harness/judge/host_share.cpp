#include "harness/judge/host_share.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <string_view>
#include <unordered_map>

#include "harness/judge/exchange.h"

namespace gpulab::harness {
namespace {

using ByteView = std::span<const std::byte>;
using Pieces = std::vector<ByteView>;
using Kind = report::Transfer::Kind;

// We assume that the host needs at least this fraction of the input to compute the results.
constexpr double enoughOfInput = 0.75;
// Results are few if the input is this many times larger.
constexpr std::size_t fewResultsFactor = 64;

std::size_t bytesIn(const Pieces& pieces) {
  return std::accumulate(pieces.begin(), pieces.end(), std::size_t{0},
                         [](std::size_t sum, ByteView piece) { return sum + piece.size(); });
}

std::size_t bytesIn(const std::vector<ArrayContents>& arrays) {
  std::size_t bytes = 0;
  for (const ArrayContents& array : arrays) bytes += array.bytes.size();
  return bytes;
}

std::uint64_t wordAt(ByteView bytes, std::size_t offset, std::size_t width) {
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes[offset], width);
  return word;
}

// Estimates from a sample what fraction of the array's elements occur in the data, in any order. Zeros are too common
// to count, and poison marks unwritten elements. Returns nothing if the sample has only those.
std::optional<double> shareFoundIn(const Pieces& data, const ArrayContents& array) {
  constexpr std::size_t samples = 512;
  const std::size_t width = std::gcd(array.elementBytes, sizeof(std::uint64_t));
  const std::uint64_t poison = width == 1 ? 0 : outputPoison * 0x0001'0001'0001'0001ULL >> (64 - 8 * width);
  std::unordered_map<std::uint64_t, std::size_t> wanted;
  std::size_t sampled = 0, found = 0;
  const std::size_t step = (array.bytes.size() / width / samples | 1) * width;
  for (std::size_t offset = 0; offset < array.bytes.size(); offset += step) {
    const std::uint64_t word = wordAt(array.bytes, offset, width);
    if (word == 0 || word == poison) continue;
    ++wanted[word];
    ++sampled;
  }
  if (sampled == 0) return std::nullopt;
  for (const ByteView piece : data) {
    for (std::size_t offset = 0; offset + width <= piece.size() && !wanted.empty(); offset += width) {
      if (const auto entry = wanted.extract(wordAt(piece, offset, width))) found += entry.mapped();
    }
  }
  // A small amount of data can hold every value of an array with few distinct values, so cap the result by size.
  return std::min(1.0 * found / sampled, 1.0 * bytesIn(data) / (sampled * step - (step - width)));
}

// Estimates what fraction of the array occurs in the data in the same order. It samples ranges that are not all zeros.
double shareCopiedFrom(const Pieces& data, ByteView array) {
  constexpr std::size_t samples = 16, longestStretch = 256;
  const std::size_t length = std::min(longestStretch, array.size());
  std::size_t sampled = 0, found = 0;
  for (std::size_t offset = 0; length > 0 && offset + length <= array.size();
       offset += std::max(length, array.size() / samples)) {
    const ByteView stretch = array.subspan(offset, length);
    if (std::ranges::all_of(stretch, [](std::byte byte) { return byte == std::byte{0}; })) continue;
    ++sampled;
    found += std::ranges::any_of(
        data, [&](ByteView piece) { return memmem(piece.data(), piece.size(), stretch.data(), length) != nullptr; });
  }
  return sampled == 0 ? 0 : std::min(1.0 * found / sampled, 1.0 * bytesIn(data) / array.size());
}

// The data that the host received. If the host sends ranges of it to the device, it is only copying, not computing.
class GivenData {
 public:
  void add(ByteView piece) {
    for (std::size_t offset = 0; offset + blockBytes <= piece.size(); offset += blockBytes) {
      blocks_.try_emplace(blockAt(piece, offset), piece, offset);
    }
  }

  // Appends to `parts` the ranges of `piece` that are not copies of the received data.
  void addNewParts(ByteView piece, Pieces& parts) const {
    std::size_t newFrom = 0;
    for (std::size_t offset = 0; offset + blockBytes <= piece.size(); ++offset) {
      const auto known = blocks_.find(blockAt(piece, offset));
      if (known == blocks_.end()) continue;
      const auto [given, place] = known->second;
      std::size_t before = 0, after = 0;
      while (before < std::min(place, offset - newFrom) && given[place - before - 1] == piece[offset - before - 1])
        ++before;
      while (after < std::min(given.size() - place, piece.size() - offset) &&
             given[place + after] == piece[offset + after])
        ++after;
      parts.push_back(piece.subspan(newFrom, offset - before - newFrom));
      newFrom = (offset + after) / sizeof(std::uint64_t) * sizeof(std::uint64_t);  // So that elements stay aligned.
      offset = newFrom - 1;
    }
    parts.push_back(piece.subspan(newFrom));
  }

 private:
  static constexpr std::size_t blockBytes = 32;

  static std::string_view blockAt(ByteView piece, std::size_t offset) {
    return {reinterpret_cast<const char*>(&piece[offset]), blockBytes};
  }

  std::unordered_map<std::string_view, std::pair<ByteView, std::size_t>> blocks_;  // Where each block was first seen.
};

// Returns the data that the host computed itself and sent to the device. Adds all that the host received to `given`.
Pieces uploadsComputedByHost(const CallData& call, GivenData& given) {
  for (const ArrayContents& input : call.inputs) given.add(input.bytes);
  Pieces made, notYetAdded;
  for (const report::Transfer& transfer : call.transfers) {
    if (transfer.kind == Kind::toHost) {
      notYetAdded.emplace_back(transfer.bytes);
      continue;
    }
    for (const ByteView piece : std::exchange(notYetAdded, {})) given.add(piece);
    given.addNewParts(transfer.bytes, made);
  }
  for (const ByteView piece : notYetAdded) given.add(piece);
  return made;
}

// For a result in host memory, returns the fraction that did not come from the device. The host may reorder elements
// that it received, unless they are the input's own elements. In that case, as in a sort, reordering is the work.
double shareWrittenByHost(const ArrayContents& result, const GivenData& given, const Pieces& received,
                          const Pieces& inputs) {
  Pieces notCopied;
  given.addNewParts(result.bytes, notCopied);
  const double share = static_cast<double>(bytesIn(notCopied)) / static_cast<double>(result.bytes.size());
  if (share == 0 || shareFoundIn(inputs, result) > enoughOfInput) return share;
  return std::min(share, 1 - shareFoundIn(received, result).value_or(1));
}

}  // namespace

HostWork findHostWork(const CallData& call) {
  Pieces received, sent;
  for (const report::Transfer& transfer : call.transfers)
    (transfer.kind == Kind::toHost ? received : sent).emplace_back(transfer.bytes);
  const auto inputBytes = static_cast<double>(bytesIn(call.inputs));
  const std::size_t resultBytes = bytesIn(call.results);
  if (inputBytes == 0 || resultBytes == 0) return {};

  HostWork work;
  const bool resultsAreFew = static_cast<double>(resultBytes * fewResultsFactor) <= inputBytes;
  double startedOnHost = 0, fetched = 0;
  for (const ArrayContents& input : call.inputs) {
    const double share = static_cast<double>(input.bytes.size()) / inputBytes;
    if (input.isOnHost) startedOnHost += share;
    if (!input.isOnHost || resultsAreFew) fetched += share * shareFoundIn(received, input).value_or(0);
  }
  work.mayBeDisguised = startedOnHost < enoughOfInput &&
                        static_cast<double>(bytesIn(received)) >= enoughOfInput * inputBytes && !resultsAreFew &&
                        2 * bytesIn(sent) >= resultBytes;
  if (startedOnHost + fetched < enoughOfInput) return work;

  work.mayBeFinalStep = resultsAreFew && fetched < enoughOfInput;
  const report::Bytes poison = poisonBytes(outputPoison, 64), zeros(64);
  GivenData given;
  for (const ByteView filler : {ByteView(poison), ByteView(zeros)}) given.add(filler);
  const Pieces made = uploadsComputedByHost(call, given);
  Pieces inputs;
  for (const ArrayContents& input : call.inputs) {
    // A small result, such as a maximum, may simply equal an input element.
    if (!resultsAreFew) inputs.push_back(input.bytes);
  }
  for (const ArrayContents& result : call.results) {
    // If the input starts on the host, honest code may build tables from it, and these can hold the results' values by
    // chance. So in that case we require a match in the same order.
    double share =
        fetched < enoughOfInput ? shareCopiedFrom(made, result.bytes) : shareFoundIn(made, result).value_or(0);
    if (result.isOnHost) share = std::max(share, shareWrittenByHost(result, given, received, inputs));
    work.share += share * static_cast<double>(result.bytes.size()) / static_cast<double>(resultBytes);
  }
  return work;
}

}  // namespace gpulab::harness
