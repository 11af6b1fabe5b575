// Works out whose each file of a download is, from the names that Canvas, Moodle or a teacher gave them.
#pragma once

#include "classroom/intake/unpack.h"
#include "classroom/lms/sender.h"

namespace gpulab::classroom {

struct Submission {
  Sender sender;
  std::vector<Upload> uploads;  // Named as the student named them.
};

struct Download {
  std::vector<Submission> submissions;  // By name.
  std::vector<Upload> strays;           // Nobody's.
};

// `source` is a folder or an archive. Throws Error if it holds no student.
Download readDownload(const Path& source, Unpacker& unpacker, const std::vector<std::string>& labNames);

}  // namespace gpulab::classroom
