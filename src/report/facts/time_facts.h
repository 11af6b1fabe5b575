// Estimated times put into words, for the terminal and the page alike.
#pragma once

#include "report/facts/kernel_profile.h"
#include "schema/sim_report.h"

namespace gpulab::report {

double millisecondsOf(const std::vector<KernelProfile>& kernels);
// The few kernels that take most of the time, the slowest first. Each has an estimate.
std::vector<const KernelProfile*> slowestKernels(const std::vector<KernelProfile>& kernels);
// The few lines that use most of whatever limits the kernel.
std::vector<const LineProfile*> slowestLines(const KernelProfile& kernel);

std::string timeSummary(const KernelProfile& kernel, double allMilliseconds);  // "takes an estimated 34.2 µs"
std::string limiterSummary(const KernelProfile& kernel);  // "the bandwidth of DRAM (2710 GB/s of 3170 GB/s)"
// The time of one call, from its first operation to its last, and the share of its kernels. It is empty without times.
std::string callSummary(const SimReport& call);

}  // namespace gpulab::report
