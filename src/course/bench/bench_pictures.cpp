#include "course/bench/bench_pictures.h"

#include <algorithm>
#include <cmath>

#include "base/language/language.h"
#include "base/text/wording.h"
#include "report/page/roofline.h"

namespace gpulab::course {
namespace {

using report::Html;
using report::html;

constexpr double pictureWidth = 1100;

struct Plotted {
  std::string label;
  Comparison comparison;

  double flops() const { return comparison.measured.flopsPerSecond; }
  double bytes() const { return comparison.measured.bytesPerSecond; }
  double intensity() const { return flops() / bytes(); }

  std::string tooltip() const {
    if (!comparison.hasBaseline()) return label;
    return tr("{}, {}: {:.3f}x the speed of {}", label, comparison.name, comparison.speedRatio(),
              comparison.baseline.name);
  }
};

// The first benchmark of each file that states the bytes it moves.
std::vector<Plotted> plottedOf(const BenchResults& results) {
  std::vector<Plotted> all;
  for (const Outcome& outcome : results.outcomes) {
    if (outcome.benchmarks.empty() || outcome.benchmarks.front().measured.bytesPerSecond <= 0) continue;
    bool isAlone = std::ranges::count(results.outcomes, outcome.lab, &Outcome::lab) == 1;
    all.push_back({isAlone ? outcome.lab : fmt::format("{} ({})", outcome.lab, outcome.file.filename().string()),
                   outcome.benchmarks.front()});
  }
  return all;
}

}  // namespace

Html rooflinePicture(const BenchResults& results) {
  std::vector<report::RooflinePoint> points;
  for (const Plotted& point : plottedOf(results)) {
    points.push_back(
        {point.label, point.tooltip(), point.intensity(), point.flops(), point.comparison.baseline.flopsPerSecond});
  }
  return report::roofline(points,
                          {results.peaks.bytesPerSecond, results.peaks.flopsPerSecond, tr("FP32 multiply-adds")},
                          tr("operations for each byte that the work must move"));
}

Html bandwidthPicture(const BenchResults& results) {
  constexpr double left = 210, right = pictureWidth - 110, top = 30, rowHeight = 26;
  double memory = results.peaks.bytesPerSecond, most = memory;
  std::vector<Plotted> rows = plottedOf(results);
  if (memory > 0 && results.peaks.flopsPerSecond > 0) {
    std::erase_if(rows, [&](const Plotted& row) { return row.intensity() > results.peaks.flopsPerSecond / memory; });
  }
  if (rows.empty()) return {};
  for (const Plotted& row : rows) most = std::max({most, row.bytes(), row.comparison.baseline.bytesPerSecond});
  auto lengthOf = [&](double bytesPerSecond) { return bytesPerSecond / most * (right - left); };

  Html bars;
  double y = top;
  for (const Plotted& row : rows) {
    bars += html(
        "<g transform='translate({0} {1})'><title>{2}</title><text class='row-name' x='-8' y='9'>{3}</text>"
        "<rect class='measured' width='{4}' height='12'/><rect class='baseline' y='14' width='{5}' height='4'/>"
        "<text class='row-name' x='{6}' y='9'>{7}</text></g>\n",
        left, y, row.tooltip(), row.label, lengthOf(row.bytes()), lengthOf(row.comparison.baseline.bytesPerSecond),
        pictureWidth - left - 30, bandwidthText(row.bytes()));
    y += rowHeight;
  }
  if (memory > 0) {
    bars += html("<path class='roof' d='M{0} {1}V{2}'/><text class='axis' x='{0}' y='10'>{3}</text>",
                 left + lengthOf(memory), top - 8, y, tr("memory: {}", bandwidthText(memory)));
  }
  return html("<svg class='bandwidth' viewBox='0 0 {} {}' role='img'>{}</svg>", pictureWidth, y, bars);
}

}  // namespace gpulab::course
