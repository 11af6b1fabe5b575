#include "course/bench/bench_pictures.h"

#include <algorithm>
#include <cmath>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "course/bench/bench_table.h"

namespace gpulab::course {
namespace {

using report::Html;
using report::html;

constexpr double pictureWidth = 1100;
constexpr double rooflineHeight = 600;
constexpr double labelHeight = 15, letterWidth = 6.7;

struct Plotted {
  std::string label;
  Comparison comparison;

  double flops() const { return comparison.measured.flopsPerSecond; }
  double bytes() const { return comparison.measured.bytesPerSecond; }
  double intensity() const { return flops() / bytes(); }

  Html tooltip() const {
    return html("<title>{}</title>", tr("{}, {}: {:.3f}x the speed of {}", label, comparison.name,
                                        comparison.speedRatio(), comparison.baseline.name));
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

// Whole powers of ten around some values, spread over the pixels from `start` to `end`.
struct LogAxis {
  LogAxis(const std::vector<double>& values, double start, double end)
      : lowest(static_cast<int>(std::floor(std::log10(std::ranges::min(values) / 1.2)))),
        highest(static_cast<int>(std::ceil(std::log10(std::ranges::max(values) * 1.2)))),
        start(start),
        end(end) {}

  double at(double value) const { return start + (std::log10(value) - lowest) / (highest - lowest) * (end - start); }

  int lowest, highest;
  double start, end;
};

Html gridOf(const LogAxis& x, const LogAxis& y) {
  Html grid;
  for (int power = x.lowest; power <= x.highest; ++power) {
    double value = std::pow(10, power);
    grid += html("<path class='grid' d='M{0} {1}V{2}'/><text x='{0}' y='{3}'>{4}</text>", x.at(value), y.start, y.end,
                 y.start + labelHeight, fmt::format("{:g}", value));
  }
  for (int power = y.lowest; power <= y.highest; ++power) {
    double value = std::pow(10, power);
    grid += html("<path class='grid' d='M{0} {1}H{2}'/><text class='row-name' x='{3}' y='{1}'>{4}</text>", x.start,
                 y.at(value), x.end, x.start - 8, fmt::format("{:g}", value / 1e12));
  }
  grid += html("<text class='axis' x='{}' y='{}'>{}</text>", (x.start + x.end) / 2, y.start + 2.5 * labelHeight,
               tr("operations for each byte that the work must move"));
  grid += html("<text class='axis' transform='translate(14 {}) rotate(-90)'>TFLOP/s</text>", (y.start + y.end) / 2);
  return grid;
}

// Each roof is flat from where it meets the memory's slope.
Html roofsOf(const BenchResults& results, double fastest, const LogAxis& x, const LogAxis& y) {
  double memory = results.peaks.bytesPerSecond, peak = results.peaks.flopsPerSecond;
  auto flatRoof = [&](const char* look, double flops, const std::string& label) {
    double from = memory > 0 ? std::max(x.start, x.at(flops / memory)) : x.start;
    return html("<path class='{0}' d='M{1} {2}H{3}'/><text class='row-name' x='{4}' y='{5}'>{6}</text>", look, from,
                y.at(flops), x.end, x.end - 4, y.at(flops) - 12, label);
  };
  Html roofs;
  if (peak > 0) roofs += flatRoof("roof", peak, tr("FP32 multiply-adds: {}", flopsText(peak)));
  if (fastest > peak) roofs += flatRoof("roof reached", fastest, tr("fastest in this run: {}", flopsText(fastest)));
  if (memory <= 0) return roofs;

  double low = std::max(std::pow(10, x.lowest), std::pow(10, y.lowest) / memory);
  double high = std::max(peak, fastest) / memory, middle = std::sqrt(low * high);
  double degrees = std::atan2(y.at(10) - y.at(1), x.at(10) - x.at(1)) * 180 / M_PI;
  roofs +=
      html("<path class='roof' d='M{} {}L{} {}'/>", x.at(low), y.at(low * memory), x.at(high), y.at(high * memory));
  roofs += html("<text class='axis' transform='translate({} {}) rotate({})' y='-14'>{}</text>", x.at(middle),
                y.at(middle * memory), degrees, tr("memory: {}", bandwidthText(memory)));
  return roofs;
}

// Moves each label down until it covers neither a dot nor an earlier label.
class LabelPlacer {
 public:
  void keepClear(double left, double y, double width) { taken_.push_back({left, y, width}); }

  double place(double left, double y, const std::string& label) {
    double width = letterWidth * static_cast<double>(displayWidth(label));
    auto covers = [&](const Box& box) {
      return left < box.left + box.width && box.left < left + width && std::abs(y - box.y) < labelHeight;
    };
    while (std::ranges::any_of(taken_, covers)) y += 2;
    keepClear(left, y, width);
    return y;
  }

 private:
  struct Box {
    double left, y, width;
  };
  std::vector<Box> taken_;
};

Html dotsOf(std::vector<Plotted> points, const LogAxis& x, const LogAxis& y) {
  constexpr double radius = 5;
  std::ranges::sort(points, std::greater<>(), &Plotted::flops);
  LabelPlacer labels;
  for (const Plotted& point : points) {
    for (double flops : {point.flops(), point.comparison.baseline.flopsPerSecond}) {
      labels.keepClear(x.at(point.intensity()) - radius, y.at(flops), 2 * radius);
    }
  }
  Html dots;
  for (const Plotted& point : points) {
    double across = x.at(point.intensity()), up = y.at(point.flops()), labelLeft = across + 3 * radius;
    dots += html(
        "<g class='point'>{0}<path class='gain' d='M{1} {2}V{3}'/><path class='leader' d='M{1} {2}L{4} {5}'/>"
        "<circle class='baseline' cx='{1}' cy='{3}' r='{6}'/><circle class='measured' cx='{1}' cy='{2}' r='{7}'/>"
        "<text x='{4}' y='{5}' dx='2'>{8}</text></g>\n",
        point.tooltip(), across, up, y.at(point.comparison.baseline.flopsPerSecond), labelLeft,
        labels.place(labelLeft, up + 12, point.label), radius, radius - 1, point.label);
  }
  return dots;
}

}  // namespace

Html rooflinePicture(const BenchResults& results) {
  std::vector<Plotted> points = plottedOf(results);
  std::erase_if(points, [](const Plotted& point) { return point.flops() <= 0; });
  if (points.empty()) return {};

  std::vector<double> intensities, rates;
  for (const Plotted& point : points) {
    // The label needs room on the right.
    intensities.insert(intensities.end(), {point.intensity(), 4 * point.intensity()});
    rates.insert(rates.end(), {point.flops(), point.comparison.baseline.flopsPerSecond});
  }
  double fastest = std::ranges::max(rates), highestRoof = std::max(fastest, results.peaks.flopsPerSecond);
  rates.push_back(highestRoof);
  if (double memory = results.peaks.bytesPerSecond; memory > 0) {
    intensities.insert(intensities.end(), {highestRoof / memory / 4, highestRoof / memory * 4});
  }

  LogAxis x(intensities, 70, pictureWidth - 30), y(rates, rooflineHeight - 50, 24);
  return html("<svg class='roofline' viewBox='0 0 {} {}' role='img'>{}\n{}\n{}</svg>", pictureWidth, rooflineHeight,
              gridOf(x, y), roofsOf(results, fastest, x, y), dotsOf(points, x, y));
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
        "<g transform='translate({0} {1})'>{2}<text class='row-name' x='-8' y='9'>{3}</text>"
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
