// A lab's epilogue is a solution for one kind of GPU alone, which shows what the portable ones give up.
#pragma once

#include <optional>
#include <string>

#include "course/catalogue/catalogue.h"
#include "course/toolchain/target.h"

namespace gpulab::course {

// A file is an epilogue by its name, so that a student's copy of one is built as the original is.
bool isEpilogue(const Lab& lab, const Path& file);

// Why `file` cannot run there, if it is an epilogue for another kind of device.
std::optional<std::string> reasonToSkip(const Lab& lab, const Path& file, const Target& target);

// What to compile `file` for: the target, with an epilogue's architecture. Throws Error if it is to be skipped.
Target targetToBuildFor(const Lab& lab, const Path& file, const Target& target);

}  // namespace gpulab::course
