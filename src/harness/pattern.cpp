#include "harness/pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>

namespace gpulab::harness {
namespace {

using Indices = std::vector<std::size_t>;

struct Subject {
  std::string text;
  bool plural;
};

// Some of the `total` things called `noun`, if they lie side by side or at even steps.
std::optional<Subject> regularRun(const Indices& indices, std::size_t total, const char* noun) {
  std::size_t count = indices.size(), first = indices.front(), last = indices.back();
  if (count == total)
    return count == 1 ? Subject{fmt::format("the only {}", noun), false}
                      : Subject{fmt::format("all {} {}s", count, noun), true};
  if (last - first + 1 == count) {
    const char* end = first == 0 ? "first" : last == total - 1 ? "last" : nullptr;
    if (count == 1)
      return Subject{end ? fmt::format("the {} {}", end, noun) : fmt::format("{} {}", noun, first), false};
    return Subject{
        end ? fmt::format("the {} {} {}s", end, count, noun) : fmt::format("{}s {} to {}", noun, first, last), true};
  }
  std::size_t step = indices[1] - first;
  auto uneven = std::ranges::adjacent_find(indices, [&](std::size_t a, std::size_t b) { return b - a != step; });
  if (count < 3 || uneven != indices.end()) return std::nullopt;
  return Subject{fmt::format("one {} in every {}, from {} to {},", noun, step, first, last), false};
}

// The lines that are wrong from end to end.
Indices wholeLines(const Indices& wrongInLine, std::size_t length) {
  Indices lines;
  for (std::size_t line = 0; line < wrongInLine.size(); ++line) {
    if (wrongInLine[line] == length) lines.push_back(line);
  }
  return lines;
}

std::optional<Subject> rowsAndColumns(const Indices& indices, std::size_t rows, std::size_t columns) {
  Indices wrongInRow(rows), wrongInColumn(columns);
  for (std::size_t index : indices) {
    ++wrongInRow[index / columns];
    ++wrongInColumn[index % columns];
  }
  Indices wholeRows = wholeLines(wrongInRow, columns), wholeColumns = wholeLines(wrongInColumn, rows);
  std::size_t untouched = (rows - wholeRows.size()) * (columns - wholeColumns.size());
  if (indices.size() + untouched != rows * columns) return std::nullopt;

  if (wholeColumns.empty()) return regularRun(wholeRows, rows, "row");
  if (wholeRows.empty()) return regularRun(wholeColumns, columns, "column");
  auto someRows = regularRun(wholeRows, rows, "row"), someColumns = regularRun(wholeColumns, columns, "column");
  if (!someRows || !someColumns) return std::nullopt;
  return Subject{someRows->text + " and " + someColumns->text, true};
}

std::string predicate(const Mismatches& mismatches, bool plural) {
  std::size_t count = mismatches.indices.size();
  if (mismatches.unwritten == count) return plural ? "were never written" : "was never written";
  const char* state = mismatches.zero == count ? "zero" : mismatches.notANumber == count ? "NaN" : "wrong";
  std::string text = fmt::format("{} {}", plural ? "are" : "is", state);
  if (mismatches.unwritten > 0) text += fmt::format(" ({} never written)", mismatches.unwritten);
  return text;
}

}  // namespace

std::string describePattern(const Mismatches& mismatches, const std::vector<std::size_t>& extents) {
  const Indices& indices = mismatches.indices;
  std::size_t total = std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies<>());
  std::optional<Subject> subject;
  if (extents.size() == 2 && indices.size() < total) subject = rowsAndColumns(indices, extents[0], extents[1]);
  if (!subject) subject = regularRun(indices, total, "element");
  if (!subject) subject = Subject{fmt::format("{} of the {} elements", indices.size(), total), true};
  return subject->text + ' ' + predicate(mismatches, subject->plural);
}

}  // namespace gpulab::harness
