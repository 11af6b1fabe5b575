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
  std::string text;
  bool plural;
};

// Some of the `total` things called `noun`, if they lie side by side or at even steps.
std::optional<Subject> regularRun(const Indices& indices, std::size_t total, const char* englishNoun) {
  std::size_t count = indices.size(), first = indices.front(), last = indices.back();
  std::string noun = translated(englishNoun);
  if (count == total)
    return count == 1 ? Subject{tr("the only {}", noun), false} : Subject{tr("all {} {}s", count, noun), true};
  if (count == 1) {
    if (first == 0) return Subject{tr("the first {}", noun), false};
    return Subject{last == total - 1 ? tr("the last {}", noun) : tr("{0} {1}", noun, first), false};
  }
  if (last - first + 1 == count) {
    if (first == 0) return Subject{tr("the first {} {}s", count, noun), true};
    return Subject{last == total - 1 ? tr("the last {} {}s", count, noun) : tr("{}s {} to {}", noun, first, last),
                   true};
  }
  std::size_t step = indices[1] - first;
  auto uneven = std::ranges::adjacent_find(indices, [&](std::size_t a, std::size_t b) { return b - a != step; });
  if (count < 3 || uneven != indices.end()) return std::nullopt;
  return Subject{tr("one {} in every {}, from {} to {},", noun, step, first, last), false};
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

  if (wholeColumns.empty()) return regularRun(wholeRows, rows, translatable("row"));
  if (wholeRows.empty()) return regularRun(wholeColumns, columns, translatable("column"));
  auto someRows = regularRun(wholeRows, rows, translatable("row")),
       someColumns = regularRun(wholeColumns, columns, translatable("column"));
  if (!someRows || !someColumns) return std::nullopt;
  return Subject{tr("{} and {}", someRows->text, someColumns->text), true};
}

std::string sentence(const Subject& subject, const Mismatches& mismatches) {
  const auto& [text, plural] = subject;
  std::size_t count = mismatches.indices.size();
  if (mismatches.unwritten == count)
    return plural ? tr("{} were never written", text) : tr("{} was never written", text);
  std::string state = mismatches.zero == count ? tr("zero") : mismatches.notANumber == count ? "NaN" : tr("wrong");
  std::string said = plural ? tr("{} are {}", text, state) : tr("{} is {}", text, state);
  return mismatches.unwritten > 0 ? tr("{} ({} never written)", said, mismatches.unwritten) : said;
}

}  // namespace

std::string describePattern(const Mismatches& mismatches, const std::vector<std::size_t>& extents) {
  const Indices& indices = mismatches.indices;
  std::size_t total = std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies<>());
  std::optional<Subject> subject;
  if (extents.size() == 2 && indices.size() < total) subject = rowsAndColumns(indices, extents[0], extents[1]);
  if (!subject) subject = regularRun(indices, total, translatable("element"));
  if (!subject) subject = Subject{tr("{} of the {} elements", indices.size(), total), true};
  return sentence(*subject, mismatches);
}

}  // namespace gpulab::harness
