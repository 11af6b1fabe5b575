// The folder that `gpulab grade` writes.
#pragma once

#include <fstream>

#include "base/system/descriptor.h"
#include "classroom/model/answer.h"

namespace gpulab::classroom {

class OutFolder {
 public:
  // Creates and locks the folder. Throws Error if grading would overwrite a file that gpulab did not write or one of
  // `inputs`, or if the folder is inside one of `inputs`.
  OutFolder(const Path& folder, const std::vector<Path>& inputs);

  Path operator/(const Path& name) const { return folder_ / name; }
  const Path& path() const { return folder_; }

  // The teacher's own sheet, which publish() leaves alone.
  Path marks() const { return folder_ / "marks.csv"; }

  // The next run may use the results again. The scratch folder lasts for this run only.
  Path results() const { return folder_ / ".gpulab/results"; }
  Path scratch() const { return folder_ / ".gpulab/scratch"; }

  // Returns a temporary path for an output of this run. publish() moves these outputs over those of the last run.
  Path draft(const Path& name) const;
  void publish();

  // Adds to files.csv.
  void listFiles(const std::string& student, const std::vector<FileUse>& files);

 private:
  Path folder_;
  Descriptor lock_;
  std::ofstream files_;
};

}  // namespace gpulab::classroom
