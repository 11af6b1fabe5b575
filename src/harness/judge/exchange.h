// One call's arguments on their way to the worker and back. Checking and timing both build on it.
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

  // Ends the case if the worker fails. An error that the simulator finds fails the case, but lets it go on to compare.
  Answer ask(Command command);

  // Puts the arguments in shared memory, apart from those for a simulated device, which deviceArrays() gives.
  void shareArguments() const;
  std::vector<report::DeviceArray> deviceArrays() const;

  std::vector<Passed> passed;
  std::size_t resultBytes;
  report::Bytes result;  // The return value.
  Request request{};
  Observed observed;
  std::optional<Failure> provoked;
};

// Takes the provoked failure out of the answer. False if the simulator's lines should have it and do not.
bool excuseFailure(Failure failure, Answer& answer);

// The two ways to run one: once, with everything checked, or many times by the clock.
void runChecked(Exchange& exchange);
void runTimed(Exchange& exchange);

}  // namespace gpulab::harness
