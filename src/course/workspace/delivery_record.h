// Remembers each text that gpulab has delivered to a workspace, to tell a file that is edited from one that is old.
#pragma once

#include <map>
#include <set>

#include "course/workspace/record_file.h"
#include "course/workspace/workspace.h"

namespace gpulab::course {

// A file's name is relative to the workspace.
class DeliveryRecord {
 public:
  explicit DeliveryRecord(const Workspace& workspace);

  const std::string& problem() const { return file_.problem(); }

  // Whether any version of that file had this text.
  bool wasDelivered(const Path& name, std::string_view text) const;

  // Whether its latest version had.
  bool isLatest(const Path& name, std::string_view text) const;

  void add(const Path& name, std::string_view text);

  // Does nothing unless something new was added. Throws Error.
  void save();

 private:
  RecordFile file_;
  std::set<std::string> versions_;
  std::map<std::string, std::string> latest_;  // By the file's name.
  bool hasChanged_ = false;
};

}  // namespace gpulab::course
