#include "report/page/roofline.h"

#include <algorithm>
#include <cmath>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"

namespace gpulab::report {
namespace {

constexpr double rooflineWidth = 1100, rooflineHeight = 600;
constexpr double labelHeight = 15, letterWidth = 6.7;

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

Html gridOf(const LogAxis& x, const LogAxis& y, const std::string& xName) {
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
  grid += html("<text class='axis' x='{}' y='{}'>{}</text>", (x.start + x.end) / 2, y.start + 2.5 * labelHeight, xName);
  grid += html("<text class='axis' transform='translate(14 {}) rotate(-90)'>TFLOP/s</text>", (y.start + y.end) / 2);
  return grid;
}

// Each roof is flat from where it meets the memory's slope.
Html roofsOf(const Roofs& limits, double fastest, const LogAxis& x, const LogAxis& y) {
  double memory = limits.bytesPerSecond, peak = limits.flopsPerSecond;
  auto flatRoof = [&](const char* look, double flops, const std::string& label) {
    double from = memory > 0 ? std::max(x.start, x.at(flops / memory)) : x.start;
    return html("<path class='{0}' d='M{1} {2}H{3}'/><text class='row-name' x='{4}' y='{5}'>{6}</text>", look, from,
                y.at(flops), x.end, x.end - 4, y.at(flops) - 12, label);
  };
  Html roofs;
  if (peak > 0) roofs += flatRoof("roof", peak, tr("{}: {}", limits.unit, flopsText(peak)));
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

Html dotsOf(std::vector<RooflinePoint> points, const LogAxis& x, const LogAxis& y) {
  constexpr double radius = 5;
  std::ranges::sort(points, std::greater<>(), &RooflinePoint::flops);
  LabelPlacer labels;
  for (const RooflinePoint& point : points) {
    for (double flops : {point.flops, point.baselineFlops}) {
      labels.keepClear(x.at(point.intensity) - radius, y.at(flops), 2 * radius);
    }
  }
  Html dots;
  for (const RooflinePoint& point : points) {
    double across = x.at(point.intensity), up = y.at(point.flops), labelLeft = across + 3 * radius;
    dots += html(
        "<g class='point'><title>{0}</title><path class='gain' d='M{1} {2}V{3}'/><path class='leader' d='M{1} {2}L{4} "
        "{5}'/>"
        "<circle class='baseline' cx='{1}' cy='{3}' r='{6}'/><circle class='measured' cx='{1}' cy='{2}' r='{7}'/>"
        "<text x='{4}' y='{5}' dx='2'>{8}</text></g>\n",
        point.tooltip, across, up, y.at(point.baselineFlops), labelLeft, labels.place(labelLeft, up + 12, point.label),
        radius, radius - 1, point.label);
  }
  return dots;
}

}  // namespace

Html roofline(std::vector<RooflinePoint> points, const Roofs& limits, const std::string& xName) {
  std::erase_if(points, [](const RooflinePoint& point) { return point.flops <= 0; });
  if (points.empty()) return {};
  for (RooflinePoint& point : points) {
    if (point.baselineFlops <= 0) point.baselineFlops = point.flops;
  }

  std::vector<double> intensities, rates;
  for (const RooflinePoint& point : points) {
    // The label needs room on the right.
    intensities.insert(intensities.end(), {point.intensity, 4 * point.intensity});
    rates.insert(rates.end(), {point.flops, point.baselineFlops});
  }
  double fastest = std::ranges::max(rates), highestRoof = std::max(fastest, limits.flopsPerSecond);
  rates.push_back(highestRoof);
  if (double memory = limits.bytesPerSecond; memory > 0) {
    intensities.insert(intensities.end(), {highestRoof / memory / 4, highestRoof / memory * 4});
  }

  LogAxis x(intensities, 70, rooflineWidth - 30), y(rates, rooflineHeight - 50, 24);
  return html("<svg class='roofline' viewBox='0 0 {} {}' role='img'>{}\n{}\n{}</svg>", rooflineWidth, rooflineHeight,
              gridOf(x, y, xName), roofsOf(limits, fastest, x, y), dotsOf(points, x, y));
}

}  // namespace gpulab::report
