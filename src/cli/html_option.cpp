#include "cli/html_option.h"

#include <fmt/core.h>

#include "course/error.h"
#include "report/html_page.h"
#include "report/unicode.h"

namespace gpulab::cli {
namespace {

// `gpulab run --html a.cu b.cu` is an easy slip, so the name must be a page's, and so must that of a link's target.
void requirePagePath(const course::Path& file) {
  const auto isPageName = [](const course::Path& path) {
    return path.extension() == ".html" || path.extension() == ".htm";
  };
  if (!isPageName(file)) {
    throw course::Error(fmt::format("--html will not write {}; choose a name that ends in .html", file.string()));
  }
  const course::Path folder = absolute(file).parent_path();
  if (!is_directory(folder)) throw course::Error(fmt::format("there is no folder {} for the page", folder.string()));
  if (is_directory(file))
    throw course::Error(fmt::format("{} is a folder; give the page a file's name", file.string()));
  if (is_regular_file(file) && !isPageName(canonical(file))) {
    throw course::Error(fmt::format("{} is a link to {}, which --html will not replace; choose another name",
                                    file.string(), canonical(file).string()));
  }
}

// What went wrong besides the findings, which the page shows by itself.
std::string failureOf(const course::Outcome& outcome) {
  if (outcome.passed()) return "";
  std::string text;
  if (outcome.verdict == harness::verdict::compileError) {
    text = "It did not compile.\n" + report::decodeSource(outcome.compilerMessages);
  }
  if (outcome.programExit && !outcome.programExit->succeeded()) {
    text += fmt::format("The program {}.\n", outcome.programExit->describe());
  }
  for (const harness::CaseResult& result : outcome.cases) {
    if (result.passed() || result.verdict == harness::verdict::notRun) continue;
    text += fmt::format("{}\n  {}\n  {}\n", result.name, result.call, result.message);
  }
  for (const std::string& note : outcome.notes) text += fmt::format("note: {}\n", note);
  return text;
}

}  // namespace

void requireSimulator(course::TargetOptions& target, const std::string& what) {
  if (!target.backend.empty() && target.backend != "sim") {
    throw course::Error(
        fmt::format("{} shows what the simulator counts; leave out --backend {}", what, target.backend));
  }
  target.backend = "sim";
}

void HtmlOption::addTo(Command& command) {
  command.option("--html", "OUT.html", file_, "Also write a page with the findings, counters and pictures (simulator)");
}

void HtmlOption::prepare(course::TargetOptions& target, int& counters) const {
  if (file_.empty()) return;
  requirePagePath(file_);
  requireSimulator(target, "--html");
  counters = 2;
}

void HtmlOption::write(const course::Outcome& outcome, const std::string& title) const {
  if (file_.empty()) return;
  report::SourceFiles sources;
  course::writeFile(file_, report::htmlPage(outcome.simulator, sources, title, failureOf(outcome)));
  fmt::print(stderr, "gpulab: wrote {}; open it in a browser\n", report::printable(file_));
}

}  // namespace gpulab::cli
