#include "course/catalogue/mistakes.h"

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/toml/toml_table.h"

namespace gpulab::course {
namespace {

// A file of its own, a change to the solution, or a change to such a file.
std::string variantSource(const TomlTable& table, const Path& labFolder) {
  std::string name = table.has("file") ? table.string("file") : "solution.cu";
  // Convert to UTF-8 with LF line ends, to match the strings in the TOML file.
  std::string source = decodeSource(readFile(labFolder / name));
  std::erase(source, '\r');
  if (table.has("file") && !table.has("replace")) return source;
  std::string right = table.string("replace");
  size_t position = source.find(right);
  if (position == std::string::npos) table.fail("replace", tr("{} does not have this text", name));
  if (source.find(right, position + 1) != std::string::npos) {
    table.fail("replace", tr("{} has this text more than once; quote more of it", name));
  }
  return source.replace(position, right.size(), table.string("with"));
}

}  // namespace

Variants loadVariants(const Path& labFolder) {
  TomlTable file = TomlTable::load(labFolder / "mistakes.toml");
  file.allowOnly({"format", "mistakes", "alternatives"});
  Variants variants;
  for (const TomlTable& table : file.tables("mistakes")) {
    table.allowOnly({"name", "file", "replace", "with", "verdict", "says", "warp_size"});
    double warpSize = table.has("warp_size") ? table.number("warp_size") : 32;
    if (warpSize != 32 && warpSize != 64) table.fail("warp_size", tr("`warp_size` must be 32 or 64"));
    const std::optional<report::Verdict> verdict = report::verdictNamed(table.string("verdict"));
    if (!verdict)
      table.fail("verdict", tr("there is no verdict `{}`; docs/commands.md lists them", table.string("verdict")));
    variants.mistakes.push_back({table.string("name"), variantSource(table, labFolder), *verdict,
                                 table.has("says") ? table.string("says") : "", static_cast<int>(warpSize)});
  }
  for (const TomlTable& table : file.tables("alternatives")) {
    table.allowOnly({"name", "file", "replace", "with"});
    variants.alternatives.push_back({table.string("name"), variantSource(table, labFolder)});
  }
  return variants;
}

}  // namespace gpulab::course
