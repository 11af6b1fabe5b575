// The sandbox of one task. Each command in it runs under lib/gpulab/sandbox, whose sources are in program/.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "classroom/sandbox/policy.h"
#include "classroom/sandbox/user_lease.h"
#include "course/confinement.h"

namespace gpulab::classroom {

class Sandbox : public course::Confinement {
 public:
  // Tries the mode out. Throws Error, with each mode's reason, if none that the settings allow works here.
  // Changes this process's TMPDIR if a sandbox could not work there.
  explicit Sandbox(const SandboxSettings& settings);

  const std::string& mode() const { return policy_.mode; }

  // Copies a file to the input folder, which commands can read and cannot change.
  course::Path addInput(const course::Path& file, const course::Path& name);

  // Under the compiler's limits, in a new folder that it can write to.
  harness::Finished run(const std::vector<std::string>& command);

  harness::Finished runCompiler(const harness::ProcessOptions& options, const course::Path& scratch) override;
  harness::Job confineWorker(harness::Job job) override;

  // Copies, in the input folder, of the objects that the compiler has made.
  const std::vector<course::Path>& compiledObjects() const { return compiledObjects_; }

  // A sentence for each limit that has stopped a command. Throws Error if anything else has.
  std::vector<std::string> limitsReached() const;

  // The folders whose names differ from one run to the next, each with its last slash.
  std::vector<std::string> temporaryFolders() const;

 private:
  void reachGpulab();
  void chooseMode(const std::string& wanted);
  std::string whyModeFails();
  Policy policyFor(const course::Path& writable, const harness::Environment& environment);
  harness::Finished runLimited(const Policy& policy);
  course::Path newWritableFolder();
  course::Path addOurFile(const course::Path& file);
  std::string asSeenInside(const std::string& argument, const course::Path& scratch);
  std::string describeStop(const std::string& line) const;

  UserLease lease_;
  course::Path temporaryFolder_;  // Chosen before the next is made in it.
  course::ScratchFolder root_;
  course::Path input_;
  course::Path gpulab_;  // Our prefix, or a copy of its public parts.
  Policy policy_;        // What all commands share.
  std::vector<course::Path> compiledObjects_;
  std::set<course::Path> writableFolders_;
};

}  // namespace gpulab::classroom
