// The picture that a lab's test offers, as a PNG file.
#pragma once

#include <optional>
#include <string>

#include "course/catalogue/catalogue.h"
#include "course/check/outcome.h"

namespace gpulab::course {

bool offersPicture(const Lab& lab);

// The file's bytes. Nothing if no call got as far as offering a picture.
std::optional<std::string> pngOf(const Outcome& outcome);

}  // namespace gpulab::course
