// The text of the store's files. Each starts with a line of JSON that has its `format`.
#pragma once

#include <optional>
#include <string>

#include "classroom/running/task.h"
#include "sandbox/settings.h"

namespace gpulab::classroom {

// A task in the form that another process, perhaps on another machine, reads from the store.
struct StoredTask {
  std::string lab{};  // For course::openLab. Empty for a task that only describes the machine: see machine.h.
  std::string labDigest{};
  std::uint64_t seed = 0;
  course::TargetOptions target{};
  bool timed = false;
  std::string language{};
  sandbox::SandboxSettings sandbox{};
};

std::string taskText(const StoredTask& task);
std::string resultText(const TaskResult& result);

// These return nothing if the text is damaged or has a newer format.
std::optional<StoredTask> parseTask(const std::string& text);
std::optional<TaskResult> parseResult(const std::string& text);

}  // namespace gpulab::classroom
