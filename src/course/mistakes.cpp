#include "course/mistakes.h"

#include "course/toml_table.h"
#include "report/unicode.h"

namespace gpulab::course {
namespace {

std::string withMistake(std::string source, const TomlTable& table) {
  std::string right = table.string("replace");
  size_t position = source.find(right);
  if (position == std::string::npos) table.fail("replace", "solution.cu does not have this text");
  if (source.find(right, position + 1) != std::string::npos) {
    table.fail("replace", "solution.cu has this text more than once; quote more of it");
  }
  return source.replace(position, right.size(), table.string("with"));
}

}  // namespace

std::vector<Mistake> loadMistakes(const Path& labFolder) {
  // As TOML's own text is: UTF-8, with plain newlines.
  std::string solution = report::decodeSource(readFile(labFolder / "solution.cu"));
  std::erase(solution, '\r');

  TomlTable file = TomlTable::load(labFolder / "mistakes.toml");
  file.allowOnly({"format", "mistakes"});
  std::vector<Mistake> mistakes;
  for (const TomlTable& table : file.tables("mistakes")) {
    table.allowOnly({"name", "replace", "with", "verdict", "says", "warp_size"});
    double warpSize = table.has("warp_size") ? table.number("warp_size") : 32;
    if (warpSize != 32 && warpSize != 64) table.fail("warp_size", "`warp_size` must be 32 or 64");
    mistakes.push_back({table.string("name"), withMistake(solution, table), table.string("verdict"),
                        table.has("says") ? table.string("says") : "", static_cast<int>(warpSize)});
  }
  return mistakes;
}

}  // namespace gpulab::course
