// Passes one call's arguments to the worker and back. Both checking and timing use it.
#pragma once

#include <string>
#include <vector>

#include "harness/judge/session.h"
#include "harness/test/call.h"

namespace gpulab::harness {

std::vector<std::byte> poisonBytes(std::uint16_t poison, std::size_t count);

struct Exchange {
  // Names the arguments, lays them out, fills shared memory, and records the call in the current case.
  Exchange(const char* function, const char* spelling, std::vector<Passed> arguments, std::size_t resultBytes);

  // Ends the case if the worker fails.
  // If the simulator finds an error, the case fails but its outputs are still compared.
  Answer ask(Command command);

  // Puts the arguments in shared memory, except the arrays for a simulated device. deviceArrays() returns those.
  void shareArguments() const;
  std::vector<report::DeviceArray> deviceArrays() const;

  std::vector<Passed> passed;
  std::size_t resultBytes;
  report::Bytes result;  // The return value.
  Request request{};
  Observed observed;
  std::optional<Failure> provoked;
};

// Removes the expected failure from the answer. Returns false if the simulator should have reported it but did not.
bool removeExpectedFailure(Failure failure, Answer& answer);

// Runs the call once with all checks, repeatedly for timing, or once for the simulator's estimate of its time.
void runChecked(Exchange& exchange);
void runTimed(Exchange& exchange);
void runEstimated(Exchange& exchange);
// The part of runChecked() that follows the call.
void takeResults(Exchange& exchange, Answer& answer);

// Generates the inputs of a benchmark for the simulator, or ends the case as not run if they are too large.
void prepareForEstimate(const std::vector<Passed>& arguments);

}  // namespace gpulab::harness
