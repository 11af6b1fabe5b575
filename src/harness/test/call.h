// Calls the student's function, in the worker.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "harness/test/array.h"
#include "schema/launch.h"

// CALL(function, arguments...) takes an Array for each pointer. It ends the case if the function crashes, hangs, fails
// a launch, changes an input or writes beyond an array. The build looks for "CALL(name" to learn the lab's functions.
#define CALL(function, ...) ::gpulab::harness::Caller<decltype(function)>{#function, #__VA_ARGS__}(__VA_ARGS__)

namespace gpulab::harness {

struct Observed {
  std::string printed;  // On standard output, by the host and by kernels.
  bool simulated = false;
  std::vector<report::Launch> launches;  // The launches and the operations are recorded only in the simulator.
  std::vector<report::Operation> operations;
};

template <typename Result>
struct Returned : Observed {
  Result value;
};

// An array, or a value with the text that shows it.
struct Passed {
  ArrayData* array = nullptr;
  std::vector<std::byte> value{};
  std::string text{};
};

// `spelling` is the arguments as the test wrote them. The return value's bytes go to `result`.
Observed callWorker(const char* function, const char* spelling, std::vector<Passed> arguments, void* result,
                    std::size_t resultBytes);

template <typename Parameter, typename Given>
Passed pass(Given&& given) {
  if constexpr (std::is_pointer_v<Parameter>) {
    static_assert(std::is_convertible_v<typename std::decay_t<Given>::Value*, Parameter>,
                  "the array's element type is not the one that lab.h declares");
    return {.array = &given.data};
  } else {
    static_assert(std::is_trivially_copyable_v<Parameter>, "values cross to the worker as bytes");
    auto value = static_cast<Parameter>(given);
    const auto* bytes = reinterpret_cast<const std::byte*>(&value);
    std::ostringstream text;
    if constexpr (std::is_arithmetic_v<Parameter>) text << +value;
    return {.value = {bytes, bytes + sizeof value}, .text = text.str()};
  }
}

template <typename Signature>
struct Caller;

template <typename Result, typename... Parameters>
struct Caller<Result(Parameters...)> {
  static_assert(sizeof...(Parameters) <= maxArguments);
  const char* function;
  const char* spelling;

  template <typename... Given>
  auto operator()(Given&&... given) const {
    static_assert(sizeof...(Given) == sizeof...(Parameters), "lab.h declares another number of parameters");
    std::vector<Passed> arguments{pass<Parameters>(given)...};
    if constexpr (std::is_void_v<Result>) {
      return callWorker(function, spelling, std::move(arguments), nullptr, 0);
    } else {
      Result value{};
      Observed observed = callWorker(function, spelling, std::move(arguments), &value, sizeof value);
      return Returned<Result>{std::move(observed), value};
    }
  }
};

}  // namespace gpulab::harness
