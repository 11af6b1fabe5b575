#include "report/text/finding_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "report/explain/explain.h"

namespace gpulab::report {
namespace {

constexpr std::size_t widestSourceLine = 140;
constexpr std::size_t deepestLabelIndent = 24;

std::string paintAs(Severity severity, std::string_view text, const Palette& palette) {
  return severity == Severity::error ? palette.error(text) : palette.warning(text);
}

// A very long line is cut down to the part around its column.
std::string excerpt(const std::string& line, int column) {
  const std::size_t width = displayWidth(line);
  const std::size_t focus = std::min(static_cast<std::size_t>(std::max(column, 0)), width);
  const bool startFits = width <= widestSourceLine || focus < widestSourceLine * 3 / 4;
  return clipped(line, widestSourceLine, startFits ? 0 : focus - widestSourceLine / 2);
}

// The first location's file comes first, and each file reads from the top down.
std::vector<Location> inReadingOrder(std::vector<Location> locations) {
  const std::string firstFile = locations.front().file;
  const auto rank = [&](const Location& at) { return std::tuple(at.file != firstFile, at.file, at.line); };
  std::stable_sort(locations.begin(), locations.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
  return locations;
}

std::string sourceLines(const Finding& finding, SourceFiles& sources, const Palette& palette) {
  std::size_t digits = 2;
  for (const Location& at : finding.locations) digits = std::max(digits, std::to_string(at.line).size());
  const auto arrow = [&](std::string_view mark) { return std::string(digits, ' ') + palette.margin(mark) + ' '; };
  const auto margin = [&](std::string_view number) { return palette.margin(fmt::format("{:>{}} |", number, digits)); };

  const std::string where = whereItRan(finding);
  if (finding.locations.empty()) return where.empty() ? "" : arrow("-->") + where + '\n';

  const Location& first = finding.locations.front();
  std::string text =
      arrow("-->") + displayPlace(first.file, first.line) + (where.empty() ? "" : tr(", {}", where)) + '\n';
  const Location* previous = nullptr;
  for (const Location& at : inReadingOrder(finding.locations)) {
    const std::optional<std::string> line = sources.line(at.file, at.line);
    const bool sameFile = at.file == (previous == nullptr ? first : *previous).file;
    const bool sameLine = previous != nullptr && sameFile && previous->line == at.line;
    const bool inHeading = previous == nullptr && at.line == first.line;
    if (!sameFile || (!line && !sameLine && !inHeading)) {
      text += arrow(":::") + displayPlace(at.file, at.line) + '\n';
    }
    const std::string code = line ? excerpt(*line, at.column) : "";
    if (line && !sameLine) text += margin(std::to_string(at.line)) + ' ' + code + '\n';
    if (!at.label.empty()) {
      const std::size_t indent = trimmed(code).empty() ? 0 : std::min(code.find_first_not_of(' '), deepestLabelIndent);
      for (const std::string& part : wrapped(printable(at.label.text()), terminalWidth - digits - 3 - indent)) {
        text += margin("") + std::string(indent + 1, ' ') + paintAs(finding.severity, part, palette) + '\n';
      }
    }
    previous = &at;
  }
  return text;
}

std::string remark(std::string_view heading, std::string_view body, const Palette& palette) {
  std::string text;
  const std::string gap = gapAfter(heading);
  const std::size_t indent = displayWidth(heading) + gap.size();
  for (const std::string_view paragraph : splitLines(body)) {
    for (const std::string& line : wrapped(printable(paragraph), terminalWidth - indent)) {
      text += text.empty() ? palette.strong(heading) + gap : std::string(indent, ' ');
      text += line + '\n';
    }
  }
  return text;
}

}  // namespace

std::string whereItRan(const Finding& finding) {
  if (finding.kernel.empty()) return "";
  std::string text = tr("in {}", printable(finding.kernel));
  if (finding.block) text = tr("{}, block {}", text, coordinates(*finding.block));
  if (finding.thread) text = tr("{}, thread {}", text, coordinates(*finding.thread));
  return text;
}

std::string howOften(const Finding& finding) {
  return finding.count > 1 ? tr("happened {}", counted(finding.count, "time")) : "";
}

std::vector<Finding> errorsFirst(std::vector<Finding> findings) {
  std::stable_partition(findings.begin(), findings.end(), [](auto& f) { return f.severity == Severity::error; });
  return findings;
}

std::string findingText(const Finding& finding, SourceFiles& sources, const Palette& palette) {
  const std::string heading = fmt::format("{}[{}]", finding.severity == Severity::error ? tr("error") : tr("warning"),
                                          printable(nameOf(finding.kind)));
  std::string text =
      paintAs(finding.severity, heading, palette) + palette.strong(tr(": {}", printable(finding.message.text())));
  text += '\n' + sourceLines(finding, sources, palette) + remark(tr("help:"), finding.help.text(), palette);
  for (const Phrase& note : finding.notes) text += remark(tr("note:"), note.text(), palette);

  std::string last = howOften(finding);
  if (findTopic(nameOf(finding.kind))) {
    const std::string pointer = tr("see `gpulab explain {}`", nameOf(finding.kind));
    last = last.empty() ? pointer : tr("{}; {}", last, pointer);
  }
  return text + remark(tr("note:"), last, palette);
}

std::string explanationText(Finding explanation, SourceFiles& sources, const Palette& palette) {
  explanation.severity = Severity::warning;
  std::string text = palette.warning(tr("trace")) + palette.strong(tr(": {}", printable(explanation.message.text())));
  text += '\n' + sourceLines(explanation, sources, palette);
  for (const Phrase& note : explanation.notes) text += remark(tr("note:"), note.text(), palette);
  return text;
}

std::string findingsText(const std::vector<Finding>& findings, SourceFiles& sources, const Palette& palette) {
  const std::vector<Finding> ordered = errorsFirst(findings);
  const std::size_t shown = std::min(ordered.size(), mostFindingsShown);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) text += findingText(ordered[i], sources, palette) + '\n';
  if (shown < ordered.size()) {
    text += tr("... and {}: fix these first, or see them all with --html FILE\n\n",
               counted(ordered.size() - shown, "more finding"));
  }
  return text;
}

std::string findingsSummary(const std::vector<Finding>& findings) {
  std::uint64_t errors = 0;
  for (const Finding& finding : findings) errors += finding.severity == Severity::error ? 1 : 0;
  const std::uint64_t warnings = findings.size() - errors;
  if (errors > 0 && warnings > 0) return tr("{} and {}", counted(errors, "error"), counted(warnings, "warning"));
  if (errors > 0) return counted(errors, "error");
  return warnings > 0 ? counted(warnings, "warning") : tr("no findings");
}

}  // namespace gpulab::report
