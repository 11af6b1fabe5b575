// The functions through which a simulated program can ask for the time.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace gpulab::report {

// The linker sends the program's calls of these to the simulator, which defines each with the prefix __wrap_. The last
// two are now() of std::chrono's clocks.
constexpr std::string_view hostClockFunctions[] = {"clock",
                                                   "clock_gettime",
                                                   "gettimeofday",
                                                   "omp_get_wtime",
                                                   "_ZNSt6chrono3_V212steady_clock3nowEv",
                                                   "_ZNSt6chrono3_V212system_clock3nowEv"};

// Whether an executable imports one of them, or times events. The timing model runs only if something asks for a time.
inline bool asksForTimes(std::string_view executable) {
  const auto imports = [&](const std::string& name) { return executable.find(name + '\0') != std::string_view::npos; };
  return imports("cudaEventElapsedTime") || std::ranges::any_of(hostClockFunctions, [&](std::string_view name) {
           return imports("__wrap_" + std::string(name));
         });
}

}  // namespace gpulab::report
