// Libraries that would do a lab's work for the student. Some are only headers and always on the compiler's path, so
// they are recognised by what the compiler read.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpulab::course {

inline const std::vector<std::string> vendorLibraries = {"cub",     "thrust",  "cublas",  "cusparse", "hipcub",
                                                         "rocprim", "rocblas", "hipblas", "cufft",    "curand",
                                                         "hipfft",  "hiprand", "cusolver"};

// `dependencies` is the text of a dependency file, as -MD writes it.
std::optional<std::string> forbiddenLibraryIn(const std::string& dependencies, const std::vector<std::string>& allowed);

}  // namespace gpulab::course
