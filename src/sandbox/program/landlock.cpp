#include "sandbox/program/landlock.h"

#include <fcntl.h>

#include <algorithm>

#include "base/system/descriptor.h"
#include "sandbox/program/view.h"

namespace gpulab::sandbox {
namespace fs = std::filesystem;
namespace {

// From <linux/landlock.h>, which is often older than the running kernel, or missing. No architecture's numbers differ.
constexpr long createRulesetCall = 444, addRuleCall = 445, restrictSelfCall = 446;
constexpr int askForVersion = 1, pathBeneathRule = 1;
constexpr std::uint64_t mayExecute = 1 << 0, mayWrite = 1 << 1, mayRead = 1 << 2, mayList = 1 << 3;
constexpr std::uint64_t mayTruncate = 1 << 14;

struct __attribute__((packed)) PathBeneath {
  std::uint64_t rights;
  std::int32_t descriptor;
};

// Version 1 has 13 rights; 2 adds moving a file between folders, and 3 truncating it.
std::uint64_t rightsOfThisKernel() {
  long version = orThrow(syscall(createRulesetCall, nullptr, 0, askForVersion), "Landlock");
  return (std::uint64_t{1} << (12 + std::min(version, 3L))) - 1;
}

class Ruleset {
 public:
  Ruleset()
      : known_(rightsOfThisKernel()),
        rules_(static_cast<int>(orThrow(syscall(createRulesetCall, &known_, sizeof known_, 0), "Landlock"))) {}

  void allow(const fs::path& path, std::uint64_t rights) {
    Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (!place.isOpen()) return;
    if (!is_directory(path)) rights &= mayExecute | mayWrite | mayRead | mayTruncate;
    PathBeneath rule{rights & known_, place.get()};
    orThrow(syscall(addRuleCall, rules_.get(), pathBeneathRule, &rule, 0), path.c_str());
  }

  // A Landlock rule covers a whole tree. If a folder contains a hidden path, we allow its other entries one by one.
  void allowReading(const fs::path& path, const FileView& view) {
    auto isHiddenHere = [&](const auto& border) { return !border.second && isWithin(border.first, path); };
    if (std::ranges::none_of(view.borders, isHiddenHere)) return allow(path, mayExecute | mayRead | mayList);
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored)) {
      if (!entry.is_symlink() && !view.borders.contains(entry.path())) allowReading(entry.path(), view);
    }
  }

  void enforce() { orThrow(syscall(restrictSelfCall, rules_.get(), 0), "Landlock"); }

 private:
  std::uint64_t known_;
  Descriptor rules_;
};

}  // namespace

void applyLandlock(const Policy& policy) {
  Ruleset rules;
  FileView view = viewOf(policy);
  for (const auto& [path, readable] : view.borders) {
    if (readable) rules.allowReading(path, view);
  }
  rules.allow(policy.writable, ~std::uint64_t{0});
  // Landlock already blocks access to the memory, environment and files of processes outside the sandbox.
  rules.allow("/proc", mayRead | mayList);
  constexpr std::uint64_t mayUse = mayRead | mayWrite | mayTruncate | mayList;
  rules.allow("/proc/self/task", mayUse);  // NVIDIA's driver names its threads there.
  for (const char* device : {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}) rules.allow(device, mayUse);
  for (const std::string& device : policy.devices) rules.allow(device, mayUse);
  rules.enforce();
}

}  // namespace gpulab::sandbox
