// Finds the owner of each file in a download, from the names that an LMS or a teacher gave the files.
#pragma once

#include "classroom/intake/unpack.h"
#include "classroom/lms/class_list.h"

namespace gpulab::classroom {

struct Submission {
  Sender sender;
  std::vector<Upload> uploads;  // Named as the student named them.
};

struct Download {
  std::vector<Submission> submissions;  // Sorted by name.
  std::vector<Upload> strays;           // Files with no owner.
  std::vector<std::string> warnings;
};

// `source` is a folder or an archive. The class lists help where a name can be read in two ways. Throws Error if it
// holds no student.
Download readDownload(const Path& source, Unpacker& unpacker, const std::vector<std::string>& labNames,
                      const std::vector<const ClassList*>& lists = {});

}  // namespace gpulab::classroom
