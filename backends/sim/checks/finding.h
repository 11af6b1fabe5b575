// What the checkers report, and the log that turns a million faulty threads into one finding.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "machine/memory_map.h"

namespace gpulab::sim {

enum class FindingKind : std::uint8_t {
  OutOfBounds,
  Race,
  BarrierDivergence,
  Uninitialized,
  Misaligned,
  HostPointerOnDevice,
  DevicePointerOnHost,
  UseAfterFree,
  InvalidFree,
  InvalidLaunch,
  InvalidCopy,
  MissingSync,
  WarpMask,
  Hang,
  Leak,
  Unsupported,
  Assertion,
  InvalidCall,
};

std::string_view nameOf(FindingKind kind);

enum class Severity : std::uint8_t { Warning, Error };

using Index3 = std::array<std::uint32_t, 3>;

constexpr std::uint64_t volume(const Index3& extent) { return std::uint64_t{extent[0]} * extent[1] * extent[2]; }
Index3 unflatten(std::uint64_t index, const Index3& extent);
// "5" in one dimension, "(5, 2)" in two.
std::string describeIndex(std::uint64_t index, const Index3& extent);

struct Location {
  Place place;
  std::string label;
};

// If the place has a line, `withPlace` is the format, not yet translated, that joins the text and that line.
struct Note {
  std::string text;
  std::string_view withPlace = {};
  std::optional<Place> place = {};
};

struct Finding {
  FindingKind kind = FindingKind::Unsupported;
  Severity severity = Severity::Error;
  std::string message;
  std::vector<Location> locations;
  std::string help;
  std::vector<Note> notes = {};
  std::uint64_t count = 1;

  std::string kernel = {};
  std::optional<std::pair<Index3, Index3>> blockAndThread = {};
};

// The findings of one launch, one for each kind and pair of sites.
class FindingLog {
 public:
  // Counts a fault. Returns the finding to fill in if it is the first of its sort, and otherwise null.
  Finding* add(FindingKind kind, Severity severity, SiteId site, SiteId otherSite, std::uint64_t block,
               std::uint64_t count);
  // Keeps the description from the lower block, so that the result does not depend on which host thread ran it.
  void merge(FindingLog&& other);
  // In the order in which they occurred.
  std::vector<Finding> take();

 private:
  struct Entry {
    std::pair<std::uint64_t, std::size_t> order;
    Finding finding;
  };
  std::map<std::tuple<FindingKind, Severity, SiteId, SiteId>, Entry> entries;
};

}  // namespace gpulab::sim
