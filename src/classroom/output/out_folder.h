// The folder that `gpulab grade` writes.
#pragma once

#include <fstream>

#include "base/system/descriptor.h"
#include "classroom/model/answer.h"

namespace gpulab::classroom {

class OutFolder {
 public:
  // Makes it and locks it. Throws Error if it has files of someone else's under the names that grading writes, or if
  // one of `inputs` would be replaced or would take it in.
  OutFolder(const Path& folder, const std::vector<Path>& inputs);

  Path operator/(const Path& name) const { return folder_ / name; }
  const Path& path() const { return folder_; }

  // The teacher's own sheet, which publish() leaves alone.
  Path marks() const { return folder_ / "marks.csv"; }

  // The next run may use the results again. The scratch folder lasts for this run only.
  Path results() const { return folder_ / ".gpulab/results"; }
  Path scratch() const { return folder_ / ".gpulab/scratch"; }

  // Where a folder or a file of this run is made. publish() then puts them all in the place of the last run's.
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
