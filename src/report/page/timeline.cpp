#include "report/page/timeline.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "report/facts/source_files.h"

namespace gpulab::report {
namespace {

constexpr std::size_t mostOperationsDrawn = 2000;
constexpr double leftEdge = 84, rightEdge = 1080, topEdge = 24, rowHeight = 44, boxHeight = 34, nameLetterWidth = 7.3;

struct TimeAxis {
  double start, end;

  double at(double milliseconds) const {
    return leftEdge + (milliseconds - start) / (end - start) * (rightEdge - leftEdge);
  }
};

std::string nameOfKind(std::string kind) {
  if (kind == "copy-to-device") return tr("copy to device");
  if (kind == "copy-to-host") return tr("copy to host");
  if (kind == "copy-on-device") return tr("copy on device");
  if (kind == "copy-on-host") return tr("copy on host");
  if (kind == "copy-between-devices") return tr("copy between devices");
  if (kind == "allocate") return tr("allocate");
  if (kind == "free") return tr("free");
  std::replace(kind.begin(), kind.end(), '-', ' ');
  return translated(kind);
}

Html operationBox(const Operation& operation, const TimeAxis& axis, double y) {
  const std::string name =
      operation.kind == "kernel" || operation.kind == "range" ? printable(operation.name) : nameOfKind(operation.kind);
  std::string tip = tr("{}, {}", name, timeText(operation.endMilliseconds - operation.startMilliseconds));
  if (operation.bytes > 0) tip = tr("{}, {}", tip, byteSize(operation.bytes));
  if (operation.pageable) tip = tr("{}, pageable", tip);
  if (operation.line > 0) tip = tr("{}, at {}", tip, displayPlace(operation.file, operation.line));
  const char* look = operation.kind == "kernel" ? "launch" : operation.kind.starts_with("copy") ? "copy" : "other";

  const double x = axis.at(operation.startMilliseconds), width = std::max(axis.at(operation.endMilliseconds) - x, 1.0);
  constexpr std::size_t fewestLetters = 9;
  const auto letters = static_cast<std::size_t>(width / nameLetterWidth);
  return html("<g class='operation {}'><title>{}</title><rect x='{}' y='{}' width='{}' height='{}'/>{}</g>", look, tip,
              x, y, width, boxHeight,
              letters < fewestLetters ? Html()
                                      : html("<text class='name' x='{}' y='{}'>{}</text>", x + width / 2,
                                             y + boxHeight / 2, clipped(name, letters - 1)));
}

// Marks at round times, counted from the first operation.
Html timeMarks(const TimeAxis& axis, double height) {
  constexpr int mostMarks = 8;
  const double span = axis.end - axis.start, power = std::pow(10, std::ceil(std::log10(span / mostMarks)));
  double step = power;
  for (const double finer : {power / 2, power / 5}) step = span / finer <= mostMarks ? finer : step;
  Html marks;
  for (int mark = 0; mark <= mostMarks && mark * step <= span; ++mark) {
    marks += html("<path class='grid' d='M{0} {1}V{2}'/><text class='axis' x='{0}' y='10'>{3}</text>",
                  axis.at(axis.start + mark * step), topEdge - 4, height, mark == 0 ? "0" : timeText(mark * step));
  }
  return marks;
}

struct Row {
  std::string name;
  std::vector<const Operation*> operations{};
};

// The host's ranges come first, with each one below those that it overlaps. Then each stream has a row.
std::vector<Row> rowsFor(const std::vector<Operation>& operations) {
  std::vector<const Operation*> ranges;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<const Operation*>> byStream;
  for (const Operation& operation : operations)
    (operation.kind == "range" ? ranges : byStream[{operation.gpu, operation.stream}]).push_back(&operation);
  std::ranges::stable_sort(
      ranges, {}, [](const Operation* range) { return std::pair(range->startMilliseconds, -range->endMilliseconds); });
  std::vector<Row> rows;
  for (const Operation* range : ranges) {
    auto row = std::ranges::find_if(
        rows, [&](const Row& known) { return known.operations.back()->endMilliseconds <= range->startMilliseconds; });
    if (row == rows.end()) row = rows.insert(row, {rows.empty() ? tr("ranges") : ""});
    row->operations.push_back(range);
  }
  const bool namesDevices = !byStream.empty() && byStream.rbegin()->first.first != 0;
  for (const auto& [key, inStream] : byStream) {
    const auto [gpu, stream] = key;
    const std::string name = stream == 0 ? tr("default") : tr("stream {}", stream);
    rows.push_back(
        {namesDevices ? fmt::format("GPU {}{}", gpu, stream == 0 ? "" : fmt::format(" #{}", stream)) : name, inStream});
  }
  return rows;
}

}  // namespace

Html timelineSection(const std::vector<Operation>& operations) {
  std::vector<Operation> drawn = operations;
  std::erase_if(drawn,
                [](const Operation& operation) { return operation.endMilliseconds <= operation.startMilliseconds; });
  if (drawn.empty()) return {};
  const std::size_t allCount = drawn.size();
  drawn.resize(std::min(allCount, mostOperationsDrawn));
  const TimeAxis axis{std::ranges::min(drawn, {}, &Operation::startMilliseconds).startMilliseconds,
                      std::ranges::max(drawn, {}, &Operation::endMilliseconds).endMilliseconds};

  const std::vector<Row> rows = rowsFor(drawn);
  const double height = topEdge + static_cast<double>(rows.size()) * rowHeight;
  Html body = timeMarks(axis, height);
  double top = topEdge;
  for (const Row& row : rows) {
    body += html("<text class='row-name' x='{}' y='{}'>{}</text>", leftEdge - 12, top + boxHeight / 2, row.name);
    for (const Operation* operation : row.operations) body += operationBox(*operation, axis, top);
    top += rowHeight;
  }

  std::string summary =
      tr("{} in an estimated {}", counted(drawn.size(), "operation"), timeText(axis.end - axis.start));
  if (drawn.size() < allCount) summary = tr("The first {}, of {} in all", summary, withCommas(allCount));
  return html(
      "<section id='timeline'><h2>{}</h2><p class='lead'>{}</p><div class='card'><div class='scroll'>"
      "<svg class='timeline' role='img' aria-label='{}' viewBox='0 0 {} {}'>{}</svg></div>"
      "<p class='caption'>{}</p></div></section>\n",
      tr("Streams"), summary, summary, rightEdge + 30, height, body,
      tr("Time runs to the right, to scale. Kernels are blue, and copies green. Where no row has a box, the GPU waits "
         "for the host. Point at a box for its "
         "details."));
}

}  // namespace gpulab::report
