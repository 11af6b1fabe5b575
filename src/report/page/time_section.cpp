#include "report/page/time_section.h"

#include <algorithm>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "report/facts/advice.h"
#include "report/facts/profile_facts.h"
#include "report/facts/time_facts.h"
#include "report/page/roofline.h"
#include "schema/estimate_note.h"

namespace gpulab::report {
namespace {

Html timeCard(const KernelProfile& kernel, double allMilliseconds, SourceFiles& sources) {
  Html lines;
  for (const LineProfile* line : slowestLines(kernel)) {
    lines += html("<p class='fact'><span>{}</span><b>{}</b><span class='code'>{}</span></p>", tr("line {}", line->line),
                  percent(line->timeShare), highlighted(trimmed(codeOf(*line, sources))));
  }
  return html("<article class='card advice'><h3><code>{}</code> {}</h3><p>{}</p>{}<p>{}</p></article>\n", kernel.name,
              timeSummary(kernel, allMilliseconds), tr("Limited by {}.", limiterSummary(kernel)), lines,
              whatToTry(kernel));
}

Html kernelRoofline(const std::vector<const KernelProfile*>& kernels) {
  std::vector<RooflinePoint> points;
  Roofs roofs{.unit = tr("arithmetic")};
  for (const KernelProfile* kernel : kernels) {
    const Estimate estimate = kernel->estimate.value_or(Estimate());
    const Counters& counters = kernel->counters;
    const auto operations = static_cast<double>(counters.flops() > 0 ? counters.flops() : counters.activeLanes);
    const auto bytes =
        static_cast<double>(estimate.dramBytes > 0 ? estimate.dramBytes : counters.globalSectors() * sectorBytes);
    if (bytes == 0) continue;
    points.push_back({printable(kernel->name), limiterSummary(*kernel), operations / bytes,
                      1e3 * operations / estimate.milliseconds});
    roofs.bytesPerSecond = estimate.peakBytesPerSecond;
    roofs.flopsPerSecond = std::max(roofs.flopsPerSecond, estimate.peakFlopsPerSecond);
  }
  if (points.empty()) return {};
  return html(
      "<div class='card scroll'><figure><h4>{}</h4>{}<figcaption class='caption'>{}</figcaption></figure></div>",
      tr("Roofline"), roofline(points, roofs, tr("operations for each byte from or to DRAM")),
      tr("A kernel on the slope waits for DRAM, and one under the flat roof for arithmetic. One far below both waits "
         "for something else, which its card names. A kernel with no FLOPs is placed by its instructions, and one that "
         "finds all its data in L2 by its bytes from there."));
}

}  // namespace

Html timeSection(const std::vector<KernelProfile>& kernels, SourceFiles& sources) {
  const std::vector<const KernelProfile*> slowest = slowestKernels(kernels);
  if (slowest.empty()) return {};
  Html cards;
  for (const KernelProfile* kernel : slowest) cards += timeCard(*kernel, millisecondsOf(kernels), sources);
  return html("<section id='time'><h2>{}</h2><p class='lead'>{}</p>{}{}</section>\n", tr("Estimated time"),
              tr("note: {}", estimateNote(printable(slowest.front()->device))), cards, kernelRoofline(slowest));
}

}  // namespace gpulab::report
