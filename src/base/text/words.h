// Normalises text that people type, so that it can be compared.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text/encoding.h"

namespace gpulab {

// Applies Unicode NFKC case folding, which also normalises full-width forms and accents. Use it only for comparing. The
// result may have a different length.
std::string lowerCase(std::string_view text);

// Without spaces of any kind at either end.
std::string stripped(std::string_view text);

// The runs of letters and digits, in lower case.
std::vector<std::string> wordsOf(std::string_view text);

// Joins the result of wordsOf(), so that "Student ID" and "student_id" are the same.
std::string squeezed(std::string_view text);

bool isDigits(std::string_view text);

// Rounds to two decimals and drops trailing zeros: 10, 7.5, 6.67.
std::string pointsText(double points);

}  // namespace gpulab
