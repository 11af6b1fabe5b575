#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "base/language/language.h"
#include "base/system/descriptor.h"
#include "base/system/error.h"
#include "classroom/model/assignment.h"

namespace gpulab::classroom {
namespace {

// The file is written atomically, and only its owner can read it. It never replaces one that another command has made.
bool createSeedFile(const Path& file) {
  std::random_device device;
  std::uint64_t seed =
      // Keep 52 bits, so that a reader that uses doubles gets the exact value.
      (std::uint64_t{device()} << 32 | device()) >> 12;
  std::string text = fmt::format(
      "# gpulab grades with the inputs that this seed gives. Keep it with the assignment, and from students.\n"
      "format = 1\nseed = {}\n",
      seed);
  std::string draft = file.string() + ".XXXXXX";
  Descriptor written(mkstemp(draft.data()));
  if (!written.isOpen()) return false;
  bool whole = write(written.get(), text.data(), text.size()) == std::ssize(text) && fsync(written.get()) == 0;
  // Some file systems have no hard links.
  if (whole && link(draft.c_str(), file.c_str()) != 0 && errno != EEXIST) std::rename(draft.c_str(), file.c_str());
  unlink(draft.c_str());
  return exists(file);
}

std::uint64_t seedIn(const Path& file) { return static_cast<std::uint64_t>(TomlTable::load(file).number("seed")); }

}  // namespace

std::uint64_t secretSeed(const Assignment& assignment, const Path& spareFolder) {
  if (assignment.seed) return *assignment.seed;
  Path beside = Path(assignment.file).replace_extension(".seed");
  const Path places[] = {beside, spareFolder / beside.filename()};
  for (const Path& file : places) {
    if (exists(file)) return seedIn(file);
  }
  for (const Path& file : places) {
    if (createSeedFile(file)) return seedIn(file);
  }
  throw Error(tr("cannot keep a secret seed in {}; make that folder writable, or give the assignment a `seed`",
                 beside.string()));
}

}  // namespace gpulab::classroom
