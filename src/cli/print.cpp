#include "cli/print.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "report/text/finding_text.h"

namespace gpulab::cli {
namespace {

using report::Palette;

// What a student's program prints may be anything, so it is made safe for the terminal.
void printIndented(const std::string& text, const char* margin, size_t mostLines) {
  constexpr size_t mostColumns = 600;
  fmt::print("{}", firstLines(text, std::string("      ") + margin, mostLines, mostColumns));
}

// The simulator advises in CUDA's names, and the labs are written in the layer's.
std::string inLayerNames(std::string text) {
  for (size_t at = text.find("cuda"); at != std::string::npos; at = text.find("cuda", at + 1)) {
    if (std::isupper(static_cast<unsigned char>(text[at + 4])) != 0) text.replace(at, 4, "gpu");
  }
  constexpr std::string_view syncWarp = "__syncwarp";
  for (size_t at = text.find(syncWarp); at != std::string::npos; at = text.find(syncWarp, at)) {
    text.replace(at, syncWarp.size(), "gpuSyncWarp");
  }
  return text;
}

void printCase(const harness::CaseResult& result) {
  if (result.verdict == harness::verdict::notRun)
    return fmt::print("{}  {}\n", tr("skip"), tr("{}: {}", result.name, result.message));
  printVerdictLine(result.passed(), result.name);
  if (result.passed()) return;
  printIndented(result.call, "", 1);
  printIndented(result.message, "", 20);
  if (result.printed.empty()) return;
  fmt::print("      {}\n", tr("it printed:"));
  printIndented(result.printed, "| ", 12);
}

void printMeasurement(const course::Measurement& measurement, size_t nameWidth) {
  std::string name = printable(measurement.name), rates;
  if (measurement.bytesPerSecond > 0) rates += fmt::format("  {:7.1f} GB/s", measurement.bytesPerSecond / 1e9);
  if (measurement.flopsPerSecond > 0) rates += fmt::format("  {:7.2f} TFLOP/s", measurement.flopsPerSecond / 1e12);
  fmt::print("  {}{}  {}\n", name, std::string(nameWidth - displayWidth(name), ' '),
             tr("median {:8.4f} ms  spread {:4.1f}%{}  ({} runs, {} checked)", measurement.medianMilliseconds,
                measurement.spread * 100, rates, measurement.runs, measurement.verifiedRuns));
}

void printComparison(const course::Comparison& comparison) {
  size_t nameWidth =
      std::max(displayWidth(printable(comparison.measured.name)), displayWidth(printable(comparison.baseline.name)));
  fmt::print("\n{}\n", Palette::of(stdout).strong(comparison.name));
  printMeasurement(comparison.measured, nameWidth);
  printMeasurement(comparison.baseline, nameWidth);
  fmt::print("  {}\n", tr("{:.3f}x the speed of {}", comparison.speedRatio(), comparison.baseline.name));
}

void printConclusion(const course::Outcome& outcome) {
  Palette palette = Palette::of(stdout);
  if (outcome.passed()) {
    fmt::print("{}\n", palette.good(tr("{} passed", outcome.lab)));
  } else if (outcome.verdict == harness::verdict::compileError) {
    fmt::print("{}\n", palette.error(tr("{} did not compile", outcome.lab)));
  } else if (outcome.verdict == harness::verdict::unsupported) {
    fmt::print("{}\n", tr("{}: it uses something that the simulator lacks",
                          palette.warning(tr("{} was not judged", outcome.lab))));
  } else {
    fmt::print("{}\n",
               tr("{} ({}). Repeat these inputs with --seed {}; for help, `gpulab hint {}`.",
                  palette.error(tr("{} failed", outcome.lab)), printable(outcome.verdict), outcome.seed, outcome.lab));
  }
}

}  // namespace

void printCompilerMessages(const std::string& messages) {
  // They quote the source, which may be GBK.
  for (std::string_view line : splitLines(messages)) {
    fmt::print(stderr, "{}\n", printable(decodeSource(line)));
  }
}

void printFindings(const course::Outcome& outcome) {
  std::vector<report::Finding> findings = outcome.simulator.findings();
  if (findings.empty()) return;
  for (report::Finding& finding : findings) {
    if (!outcome.lab.empty()) finding.help = inLayerNames(finding.help);
  }
  report::SourceFiles sources;
  sources.addGenerated(outcome.simulator.sources());
  fmt::print(stderr, "\n{}", report::findingsText(findings, sources, Palette::of(stderr)));
}

void printVerdictLine(bool passed, const std::string& name) {
  Palette palette = Palette::of(stdout);
  fmt::print("{}  {}\n", passed ? palette.good(tr("pass")) : palette.error(tr("FAIL")), name);
}

void printHeading(const std::string& subject, const course::Target& target) {
  std::string place =
      target.isSimulator() ? tr("in the simulator, at warp size {}", target.warpSize) : tr("on {}", target.deviceName);
  fmt::print("{} {}\n", Palette::of(stdout).strong(printable(subject)), place);
}

void printLabOutcome(const course::Outcome& outcome) {
  printCompilerMessages(outcome.compilerMessages);
  for (const harness::CaseResult& result : outcome.cases) printCase(result);
  printFindings(outcome);
  for (const course::Comparison& comparison : outcome.benchmarks) printComparison(comparison);
  if (!outcome.benchmarks.empty()) fmt::print("\n");
  for (const std::string& note : outcome.notes) {
    for (const std::string& line : wrapped(tr("note: {}", note), report::terminalWidth)) fmt::print("{}\n", line);
  }
  printConclusion(outcome);
}

}  // namespace gpulab::cli
