#include "course/toolchain/epilogue.h"

#include <algorithm>

#include "base/system/error.h"

namespace gpulab::course {
namespace {

const Epilogue* findEpilogue(const Lab& lab, const Path& file) {
  auto found = std::ranges::find_if(
      lab.epilogues, [&](const Epilogue& epilogue) { return epilogue.file.filename() == file.filename(); });
  return found == lab.epilogues.end() ? nullptr : &*found;
}

// sm_90a is sm_90 plus instructions that later GPUs lack. In gfx90a, the "a" is a hexadecimal digit and not a suffix.
bool runsOn(const Epilogue& epilogue, const Target& target) {
  if (epilogue.backend != target.backend) return false;
  return epilogue.architecture == target.architecture ||
         (target.backend == "cuda" && epilogue.architecture == target.architecture + 'a');
}

}  // namespace

bool isEpilogue(const Lab& lab, const Path& file) { return findEpilogue(lab, file) != nullptr; }

std::optional<std::string> reasonToSkip(const Lab& lab, const Path& file, const Target& target) {
  const Epilogue* epilogue = findEpilogue(lab, file);
  if (epilogue == nullptr || runsOn(*epilogue, target)) return std::nullopt;
  return tr("{} is skipped on {}: it needs {}", file.filename().string(),
            target.isSimulator() ? tr("the simulator") : target.deviceName, epilogue->needs.in(language()));
}

Target targetToBuildFor(const Lab& lab, const Path& file, const Target& target) {
  if (std::optional<std::string> reason = reasonToSkip(lab, file, target)) throw Error(*reason);
  Target builtFor = target;
  if (const Epilogue* epilogue = findEpilogue(lab, file)) builtFor.architecture = epilogue->architecture;
  return builtFor;
}

}  // namespace gpulab::course
