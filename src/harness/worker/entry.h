// Lets the prebuilt worker call a lab's functions, whatever their signatures.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace gpulab::harness {

struct Entry {
  const char* name;
  // arguments[i] points to the value of parameter i. The return value, if any, goes to `result`.
  void (*call)(void* const* arguments, void* result);
};

// Ends with a null entry. The build writes it for each lab, from the CALLs in its test.
extern const Entry entries[];

template <typename Result, typename... Parameters, std::size_t... indices>
void unpackAndCall(Result (*function)(Parameters...), [[maybe_unused]] void* const* arguments,
                   [[maybe_unused]] void* result, std::index_sequence<indices...>) {
  if constexpr (std::is_void_v<Result>) {
    function(*static_cast<Parameters*>(arguments[indices])...);
  } else {
    Result value = function(*static_cast<Parameters*>(arguments[indices])...);
    std::memcpy(result, &value, sizeof value);
  }
}

template <typename Result, typename... Parameters>
constexpr auto parameterIndices(Result (*)(Parameters...)) {
  return std::index_sequence_for<Parameters...>{};
}

template <auto function>
constexpr Entry entryFor(const char* name) {
  return {name, [](void* const* arguments, void* result) {
            unpackAndCall(function, arguments, result, parameterIndices(function));
          }};
}

}  // namespace gpulab::harness
