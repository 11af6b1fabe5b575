#include "report/page/timeline.h"

#include <algorithm>
#include <map>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "report/facts/source_files.h"

namespace gpulab::report {
namespace {

constexpr std::size_t mostOperationsDrawn = 300;
constexpr double leftEdge = 84, topEdge = 24, stepWidth = 140, boxWidth = 120, rowHeight = 58, boxHeight = 42;

// For each operation, the indices of those that it waits for. IDs restart in each process, so use the latest one.
std::vector<std::vector<std::size_t>> predecessors(const std::vector<Operation>& operations) {
  std::vector<std::vector<std::size_t>> all;
  std::map<std::uint64_t, std::size_t> byId, lastInStream;
  for (const Operation& operation : operations) {
    const std::size_t position = all.size();
    std::vector<std::size_t>& before = all.emplace_back();
    for (const std::uint64_t id : operation.after) {
      if (byId.contains(id)) before.push_back(byId[id]);
    }
    if (lastInStream.contains(operation.stream)) before.push_back(lastInStream[operation.stream]);
    byId[operation.id] = lastInStream[operation.stream] = position;
  }
  return all;
}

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

Html operationBox(const Operation& operation, double x, double y) {
  std::string name = nameOfKind(operation.kind);
  std::string detail = operation.bytes > 0 ? byteSize(operation.bytes) : "";
  if (operation.pageable) detail = tr("{}, pageable", detail);
  if (operation.kind == "kernel") {
    name = operation.name;
    detail = tr("kernel");
  }
  std::string tip = tr("{}, {}", name, detail);
  if (operation.line > 0) tip = tr("{}, at {}", tip, displayPlace(operation.file, operation.line));
  std::string_view look = operation.kind.starts_with("copy") ? "copy" : "other";
  if (operation.kind == "kernel") look = "launch";
  return html(
      "<g class='operation {}'><title>{}</title><rect x='{}' y='{}' width='{}' height='{}' rx='6'/>"
      "<text class='name' x='{}' y='{}'>{}</text><text x='{}' y='{}'>{}</text></g>",
      look, tip, x, y, boxWidth, boxHeight, x + boxWidth / 2, y + 14, clipped(printable(name), 15), x + boxWidth / 2,
      y + 30, detail);
}

Html arrow(double fromX, double fromY, double toX, double toY) {
  const double bend = toX - (stepWidth - boxWidth) / 2 - 2;
  const double shift = toY > fromY ? 9 : -9;  // Keeps the arrows into and out of a row apart.
  // It runs between the rows, so that it crosses no box.
  const double lane = fromY + (toY > fromY ? rowHeight : -rowHeight) / 2;
  return html("<path class='wait' d='M{} {}H{}V{}H{}V{}H{}m-5 -4l5 4l-5 4'/>", fromX, fromY + shift, fromX + 8, lane,
              bend, toY - shift, toX - 1);
}

}  // namespace

std::vector<std::size_t> earliestSteps(const std::vector<Operation>& operations) {
  std::vector<std::size_t> steps;
  for (const std::vector<std::size_t>& before : predecessors(operations)) {
    std::size_t step = 0;
    for (const std::size_t position : before) step = std::max(step, steps[position] + 1);
    steps.push_back(step);
  }
  return steps;
}

Html timelineSection(const std::vector<Operation>& operations) {
  if (operations.empty()) return {};
  const std::vector<Operation> drawn(operations.begin(),
                                     operations.begin() + std::min(operations.size(), mostOperationsDrawn));
  const std::vector<std::size_t> steps = earliestSteps(drawn);
  const std::size_t stepCount = *std::max_element(steps.begin(), steps.end()) + 1;
  const double width = leftEdge + stepCount * stepWidth;

  Html body;
  std::map<std::uint64_t, double> rowTop;
  for (const Operation& operation : drawn) rowTop[operation.stream] = 0;
  double height = topEdge;
  for (auto& [stream, top] : rowTop) {
    top = height;
    height += rowHeight;
    const double middle = top + boxHeight / 2;
    body += html("<path class='track' d='M{} {}H{}'/><text class='row-name' x='{}' y='{}'>{}</text>", leftEdge - 6,
                 middle, width, leftEdge - 12, middle, stream == 0 ? tr("default") : tr("stream {}", stream));
  }
  for (std::size_t step = 0; step < stepCount; ++step) {
    body += html("<text class='axis' x='{}' y='10'>{}</text>", leftEdge + step * stepWidth + boxWidth / 2,
                 tr("step {}", step + 1));
  }
  const auto left = [&](std::size_t i) { return leftEdge + steps[i] * stepWidth; };
  const auto top = [&](std::size_t i) { return rowTop[drawn[i].stream]; };
  const std::vector<std::vector<std::size_t>> before = predecessors(drawn);
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    for (const std::size_t j : before[i]) {
      if (drawn[j].stream == drawn[i].stream) continue;
      body += arrow(left(j) + boxWidth, top(j) + boxHeight / 2, left(i), top(i) + boxHeight / 2);
    }
    body += operationBox(drawn[i], left(i), top(i));
  }

  std::string summary = tr("{} in {}", counted(drawn.size(), "operation"), counted(stepCount, "step"));
  if (drawn.size() < operations.size())
    summary = tr("The first {}, of {} in all", summary, withCommas(operations.size()));
  return html(
      "<section id='timeline'><h2>{}</h2><p class='lead'>{}</p><div class='card'><div class='scroll'>"
      "<svg class='timeline' role='img' aria-label='{}' width='{}' height='{}'>{}</svg></div>"
      "<p class='caption'>{}</p></div></section>\n",
      tr("Streams"),
      stepCount < drawn.size() ? tr("{}. Some may overlap.", summary)
                               : tr("{}. Each waits for the one before it.", summary),
      summary, width, height - 8, body,
      tr("Each operation stands at the earliest step that its stream and its waits (the arrows) allow. "
         "This shows order, not time: those in one column may overlap, if the GPU has room for them. A copy from or to "
         "pageable memory may not; use pinned memory for that."));
}

}  // namespace gpulab::report
