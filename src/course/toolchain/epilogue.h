// An epilogue is an extra solution for one GPU architecture. It shows how much speed the portable solutions give up.
#pragma once

#include <optional>
#include <string>

#include "course/catalogue/catalogue.h"
#include "course/toolchain/target.h"

namespace gpulab::course {

// An epilogue is recognised by its file name, so that a student's copy is built like the original.
bool isEpilogue(const Lab& lab, const Path& file);

// Why `file` cannot run there, if it is an epilogue for another kind of device.
std::optional<std::string> reasonToSkip(const Lab& lab, const Path& file, const Target& target);

// What to compile `file` for: the target, with an epilogue's architecture. Throws Error if it is to be skipped.
Target targetToBuildFor(const Lab& lab, const Path& file, const Target& target);

}  // namespace gpulab::course
