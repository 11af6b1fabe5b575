#include "course/check/judge.h"

#include "base/language/language.h"
#include "base/system/error.h"
#include "course/toolchain/gpu_lock.h"
#include "course/toolchain/lab_binaries.h"

namespace gpulab::course {

Path entriesObject(const Lab& lab) { return binariesOf(lab) / "entries.o"; }

ProcessOptions judgeCommand(const Lab& lab, const harness::Job& job, ScratchFolder& scratch, ScratchFolder& secret) {
  Path jobFile = secret.newPath("job.json");
  harness::Job withMessages = job;
  withMessages.translations = lab.messages;
  writeFile(jobFile, harness::toJsonText(withMessages));
  return {.command = {binariesOf(lab) / "judge", jobFile},
          .environment = {{"TMPDIR", scratch.path()}},
          .outputLimit = std::size_t{1} << 30};
}

std::vector<harness::CaseResult> runJudge(const Lab& lab, const harness::Job& job, ScratchFolder& scratch) {
  ScratchFolder secret;
  std::optional<GpuLock> turn;
  if (!job.isSimulated()) turn.emplace(job.benchmark);
  Finished finished = runProcess(judgeCommand(lab, job, scratch, secret));
  harness::Results results = finished.succeeded()
                                 ? harness::parseResults(finished.output)
                                 : harness::Results{{}, tr("it {}. {}", finished.exit->describe(), finished.errors)};
  if (results.fault.empty() && results.cases.empty() && !job.benchmark && !job.estimates())
    results.fault = tr("its test.cpp has no case");
  if (!results.fault.empty()) {
    throw Error(tr("the judge of {} failed, which is not your file's doing: {}", lab.name, results.fault));
  }
  return results.cases;
}

}  // namespace gpulab::course
