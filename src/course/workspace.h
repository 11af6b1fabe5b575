// A student's folder: gpulab.toml, and for each lab a folder with <lab>.cu, lab.h and the handouts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/catalogue.h"

namespace gpulab::course {

// Adds what is missing and replaces nothing. Returns the labs that were new.
std::vector<std::string> startWorkspace(const Path& folder, const std::vector<Lab>& labs);

// The workspace that holds this folder.
std::optional<Path> findWorkspace(const Path& folder);

// The student's file for a lab: in the workspace around the current folder, or else in that folder itself.
Path studentFile(const Lab& lab);

// What `gpulab check` means with no lab named: the lab of the current folder, or else all of the workspace's.
std::vector<Lab> labsAtHand(const std::vector<Lab>& labs);

}  // namespace gpulab::course
