// Text as people save and type it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text/encoding.h"

namespace gpulab {

// For comparing: Unicode's case folding, which also evens out full-width forms and the ways to write an accent. The
// result may have another length.
std::string lowerCase(std::string_view text);

// Without spaces of any kind at either end.
std::string stripped(std::string_view text);

// The runs of letters and digits, in lower case.
std::vector<std::string> wordsOf(std::string_view text);

// Those joined, so that "Student ID" and "student_id" are the same.
std::string squeezed(std::string_view text);

bool isDigits(std::string_view text);

// To two decimals, with none to spare: 10, 7.5, 6.67.
std::string pointsText(double points);

}  // namespace gpulab
