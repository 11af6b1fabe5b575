// Notices saves by polling. Windows drives under WSL send no inotify events, and many editors save by renaming.
#pragma once

#include "course/workspace/workspace.h"

namespace gpulab::course {

class SaveWatcher {
 public:
  SaveWatcher(const Workspace& workspace, const std::vector<Lab>& labs);

  // Returns a lab that was saved and has not changed since the previous call, so a half-written file is not checked.
  // The text of the `current` lab is compared too, since some file systems round times to two seconds.
  std::optional<std::size_t> look(std::size_t current);

 private:
  struct Seen {
    std::string times;
    std::optional<std::string> text{};
    bool isPending = false;
  };

  const Workspace& workspace_;
  const std::vector<Lab>& labs_;
  std::vector<Seen> seen_;
};

}  // namespace gpulab::course
