// A finding whose places have not yet been turned into files and lines.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "machine/gpu.h"
#include "schema/finding.h"

namespace gpulab::sim {

using report::FindingKind;
using report::Severity;

struct Location {
  Place place{};
  Phrase label;
  bool isBeyondDestructor = false;  // It is the line that ran the destructor in which the place lies, if there is one.
  bool isLaunch = false;            // The device fills in the place.
};

// Something that the source shows at a line.
enum class Evidence : std::uint8_t { none, guard, guardThatIncludesLimit, discardedResult, launch, wrapMode };
constexpr Evidence lastOf(Evidence) { return Evidence::wrapMode; }

// Better help, for when the source at the finding's first line has the evidence.
struct Advice {
  Evidence evidence = Evidence::none;
  Phrase help;
  std::optional<Location> cause{};
};

// If the place has a line, `withPlace` is the format that joins the text and that line.
struct Note {
  Phrase text;
  std::string_view withPlace = {};
  std::optional<Place> place = {};
};

struct Finding {
  FindingKind kind = FindingKind::unsupported;
  Severity severity = Severity::error;
  Phrase message;
  std::vector<Location> locations;
  Phrase help;
  std::vector<Note> notes = {};
  std::uint64_t count = 1;

  std::string kernel = {};
  std::optional<std::pair<Index3, Index3>> blockAndThread = {};

  std::vector<Advice> advice = {};  // The first that applies is used.
  Address subject = 0;  // The findings of one kind that a launch makes about this array are taken to be one mistake.
  std::optional<std::uint32_t> laterThread = {};  // Of a race, in the block that is running.
};

}  // namespace gpulab::sim
