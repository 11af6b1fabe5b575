#include "sandbox/policy.h"

#include <algorithm>
#include <type_traits>

namespace gpulab::sandbox {
namespace {

template <typename SomePolicy, typename Visit>
void visitFields(SomePolicy& policy, Visit visit) {
  visit("mode=", policy.mode);
  visit("user=", policy.user);
  visit("group=", policy.group);
  visit("readable=", policy.readable);
  visit("hidden=", policy.hidden);
  visit("writable=", policy.writable);
  visit("device=", policy.devices);
  visit("environment=", policy.environment);
  visit("descriptors=", policy.keptDescriptors);
  visit("memory=", policy.limits.memoryBytes);
  visit("shares-memory=", policy.sharesMemoryLimit);
  visit("written=", policy.limits.writtenBytes);
  visit("files=", policy.limits.files);
  visit("threads=", policy.limits.threads);
  visit("log=", policy.log);
  visit("program=", policy.program);
}

}  // namespace

std::vector<std::string> toArguments(const Policy& policy) {
  std::vector<std::string> words;
  visitFields(policy, [&]<typename Field>(const std::string& key, const Field& field) {
    if constexpr (std::is_integral_v<Field>) {
      words.push_back(key + std::to_string(field));
    } else if constexpr (std::is_same_v<Field, std::string>) {
      words.push_back(key + field);
    } else {
      for (const std::string& value : field) words.push_back(key + value);
    }
  });
  words.emplace_back("--");
  words.insert(words.end(), policy.command.begin(), policy.command.end());
  return words;
}

Policy parsePolicy(const std::vector<std::string>& arguments) {
  Policy policy;
  auto dashes = std::ranges::find(arguments, "--");
  for (auto word = arguments.begin(); word != dashes; ++word) {
    visitFields(policy, [&]<typename Field>(std::string_view key, Field& field) {
      if (!word->starts_with(key)) return;
      std::string value = word->substr(key.size());
      if constexpr (std::is_integral_v<Field>) {
        field = static_cast<Field>(std::stoull(value));
      } else if constexpr (std::is_same_v<Field, std::string>) {
        field = value;
      } else {
        field.push_back(value);
      }
    });
  }
  if (dashes != arguments.end()) policy.command.assign(dashes + 1, arguments.end());
  return policy;
}

bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

}  // namespace gpulab::sandbox
