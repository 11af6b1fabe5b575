#include "harness/judge/pattern.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>

#include "base/language/language.h"

namespace gpulab::harness {
namespace {

using Indices = std::vector<std::size_t>;

struct Subject {
  Phrase text;
  bool plural;
};

// Describes the indices if they are consecutive or evenly spaced. They index `total` things called `englishNoun`.
std::optional<Subject> regularRun(const Indices& indices, std::size_t total, const char* englishNoun) {
  std::size_t count = indices.size(), first = indices.front(), last = indices.back();
  Phrase noun = phraseOf(englishNoun);
  if (count == total)
    return count == 1 ? Subject{phrase("the only {}", noun), false} : Subject{phrase("all {} {}s", count, noun), true};
  if (count == 1) {
    if (first == 0) return Subject{phrase("the first {}", noun), false};
    return Subject{last == total - 1 ? phrase("the last {}", noun) : phrase("{0} {1}", noun, first), false};
  }
  if (last - first + 1 == count) {
    if (first == 0) return Subject{phrase("the first {} {}s", count, noun), true};
    return Subject{
        last == total - 1 ? phrase("the last {} {}s", count, noun) : phrase("{}s {} to {}", noun, first, last), true};
  }
  std::size_t step = indices[1] - first;
  auto uneven = std::ranges::adjacent_find(indices, [&](std::size_t a, std::size_t b) { return b - a != step; });
  if (count < 3 || uneven != indices.end()) return std::nullopt;
  return Subject{phrase("one {} in every {}, from {} to {},", noun, step, first, last), false};
}

// Returns the rows or columns in which every element is wrong.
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

  if (wholeColumns.empty()) return regularRun(wholeRows, rows, translatable("row"));
  if (wholeRows.empty()) return regularRun(wholeColumns, columns, translatable("column"));
  auto someRows = regularRun(wholeRows, rows, translatable("row")),
       someColumns = regularRun(wholeColumns, columns, translatable("column"));
  if (!someRows || !someColumns) return std::nullopt;
  return Subject{phrase("{} and {}", someRows->text, someColumns->text), true};
}

Phrase sentence(const Subject& subject, const Mismatches& mismatches) {
  const auto& [text, plural] = subject;
  std::size_t count = mismatches.indices.size();
  if (mismatches.unwritten == count)
    return plural ? phrase("{} were never written", text) : phrase("{} was never written", text);
  Phrase state = mismatches.zero == count ? phrase("zero") : mismatches.notANumber == count ? "NaN" : phrase("wrong");
  Phrase said = plural ? phrase("{} are {}", text, state) : phrase("{} is {}", text, state);
  return mismatches.unwritten > 0 ? phrase("{} ({} never written)", said, mismatches.unwritten) : said;
}

}  // namespace

Phrase describePattern(const Mismatches& mismatches, const std::vector<std::size_t>& extents) {
  const Indices& indices = mismatches.indices;
  std::size_t total = std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies<>());
  std::optional<Subject> subject;
  if (extents.size() == 2 && indices.size() < total) subject = rowsAndColumns(indices, extents[0], extents[1]);
  if (!subject) subject = regularRun(indices, total, translatable("element"));
  if (!subject) subject = Subject{phrase("{} of the {} elements", indices.size(), total), true};
  return sentence(*subject, mismatches);
}

}  // namespace gpulab::harness
