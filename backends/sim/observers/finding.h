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
  Place place;
  Phrase label;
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
};

}  // namespace gpulab::sim
