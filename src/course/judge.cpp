#include "course/judge.h"

#include <fmt/core.h>

#include "course/error.h"
#include "course/installation.h"

namespace gpulab::course {
namespace {

Path builtFile(const Lab& lab, const char* name) {
  Path file = builtLabFolder(lab.name) / name;
  if (!exists(file)) throw Error(fmt::format("{} is missing; build gpulab again with ./dev build", file.string()));
  return file;
}

}  // namespace

Path entriesObject(const Lab& lab) { return builtFile(lab, "entries.o"); }

std::vector<harness::CaseResult> runJudge(const Lab& lab, const harness::Job& job, ScratchFolder& scratch) {
  Path jobFile = scratch.newPath("job.json");
  writeFile(jobFile, harness::toJsonText(job));
  harness::Finished finished = harness::runProcess({.command = {builtFile(lab, "judge"), jobFile},
                                                    .environment = {{"TMPDIR", scratch.path()}},
                                                    .outputLimit = std::size_t{1} << 30});
  harness::Results results =
      finished.succeeded() ? harness::parseResults(finished.output)
                           : harness::Results{{}, fmt::format("it {}. {}", finished.exit->describe(), finished.errors)};
  if (results.fault.empty() && results.cases.empty() && !job.benchmark) results.fault = "its test.cpp has no case";
  if (!results.fault.empty()) {
    throw Error(fmt::format("the judge of {} failed, which is not your file's doing: {}", lab.name, results.fault));
  }
  return results.cases;
}

}  // namespace gpulab::course
