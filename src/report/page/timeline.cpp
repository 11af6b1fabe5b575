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
  if (kind == "allocate") return tr("allocate");
  if (kind == "free") return tr("free");
  std::replace(kind.begin(), kind.end(), '-', ' ');
  return translated(kind);
}

Html operationBox(const Operation& operation, const TimeAxis& axis, double y) {
  const std::string name = operation.kind == "kernel" ? printable(operation.name) : nameOfKind(operation.kind);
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

  std::map<std::uint64_t, std::vector<const Operation*>> byStream;
  for (const Operation& operation : drawn) byStream[operation.stream].push_back(&operation);
  const double height = topEdge + static_cast<double>(byStream.size()) * rowHeight;
  Html body = timeMarks(axis, height);
  double top = topEdge;
  for (const auto& [stream, inStream] : byStream) {
    body += html("<text class='row-name' x='{}' y='{}'>{}</text>", leftEdge - 12, top + boxHeight / 2,
                 stream == 0 ? tr("default") : tr("stream {}", stream));
    for (const Operation* operation : inStream) body += operationBox(*operation, axis, top);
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
