// Puts files into a workspace. A file that the student has edited is never replaced; any other is kept up to date.
#pragma once

#include <string_view>

#include "course/workspace/workspace.h"

namespace gpulab::course {

struct Delivered {
  std::vector<std::string> newLabs;
  std::size_t updatedFiles = 0;
};

// Makes the workspace if there is none. With `chosen` labs a new workspace has only those, and an old one gains them.
// An outside lab goes in with its test, and without its solutions. Leave the editor's set-up out of a workspace that
// is for another machine: it holds this one's paths.
Delivered startWorkspace(const Path& folder, const std::vector<Lab>& chosen = {}, bool withEditorSetUp = true);

// The same for every version of gpulab, and whichever line ends an editor or git gave the text.
std::string fingerprintOfText(std::string_view text);

}  // namespace gpulab::course
