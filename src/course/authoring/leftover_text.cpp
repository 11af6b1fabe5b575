#include "course/authoring/leftover_text.h"

#include <algorithm>
#include <map>
#include <regex>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "course/authoring/new_lab.h"

namespace gpulab::course {
namespace {

// A handout without its spaces, and without what changes when a lab is only renamed: the title and the labs' names.
std::string bodyOfHandout(const Path& file, const std::vector<std::string>& labNames) {
  static const std::regex labInCommand(
      R"(((check|hint|bench|profile|solution|reset) )[^ `]{1,100}|`[^ `]{1,100}\.cu`)");
  const std::string text = decodeSource(readFile(file));
  std::string body;
  for (std::string_view line : splitLines(text)) {
    if (!body.empty() || !line.starts_with("# "))
      body += std::regex_replace(std::string(trimmed(line)), labInCommand, "$1");
  }
  // A lab's name has no character that is special in a pattern.
  for (const std::string& name : labNames) body = std::regex_replace(body, std::regex(name), "");
  static const std::regex space("\\s|\u00A0");
  return std::regex_replace(body, space, "");
}

bool haveSameHandout(const Lab& lab, const Lab& original, const char* name) {
  if (!is_regular_file(lab.folder / name) || !is_regular_file(original.folder / name)) return false;
  std::vector<std::string> names = {lab.name, original.name};
  std::ranges::sort(names, std::greater(), &std::string::size);  // One may be a part of the other.
  return bodyOfHandout(lab.folder / name, names) == bodyOfHandout(original.folder / name, names);
}

bool haveSameTexts(const std::vector<Text>& ours, const std::vector<Text>& theirs, std::string Text::*language) {
  return std::ranges::any_of(ours, [&](const Text& text) { return !(text.*language).empty(); }) &&
         std::ranges::equal(ours, theirs, {}, language, language);
}

bool passesSolutionOf(const Lab& original, const Lab& lab, const Target& target, const CheckOptions& options) {
  if (!exists(original.folder / "solution.cu")) return true;  // Nothing can show that the task has changed.
  // Copy the solution, because in its own folder it would include the original's lab.h.
  ScratchFolder scratch;
  Path copy = scratch.newPath("solution.cu");
  writeFile(copy, readFile(original.folder / "solution.cu"));
  Outcome outcome = checkLab(lab, copy, target, {.seed = options.seed});
  return outcome.passed() || outcome.verdict == Verdict::limit;
}

Claim warningOf(const std::string& statement) { return {.statement = statement, .holds = true, .isWarning = true}; }

}  // namespace

std::vector<Claim> claimsOnLeftoverText(const Lab& lab, const Target& target, const CheckOptions& options) {
  std::vector<Claim> claims;
  if (!lab.isOutside) return claims;
  const std::vector<Lab> originals = possibleOriginalsOf(lab);
  auto nameOf = [](const Lab& original) {
    return original.folder == templateLab().folder ? tr("the template") : tr("the lab {}", original.name);
  };
  auto findOriginal = [&](const std::function<bool(const Lab&)>& hasSameText) {
    auto found = std::ranges::find_if(originals, hasSameText);
    return found == originals.end() ? nullptr : &*found;
  };

  std::map<const Lab*, bool> hasSameTask;
  for (const char* name : {"README.md", "README.zh-CN.md"}) {
    const Lab* original = findOriginal([&](const Lab& other) { return haveSameHandout(lab, other, name); });
    if (original == nullptr) continue;
    if (!hasSameTask.contains(original)) hasSameTask[original] = passesSolutionOf(*original, lab, target, options);
    if (hasSameTask[original]) {
      claims.push_back(
          warningOf(tr("{} is still that of {}; rewrite it when you change the task", name, nameOf(*original))));
    } else {
      claims.push_back({tr("{} is still that of {}, but the task has changed; rewrite it, or delete it if it is a "
                           "translation that you do not need",
                           name, nameOf(*original)),
                        false});
    }
  }
  for (std::string Text::*language : {&Text::en, &Text::zh}) {
    const char* key = language == &Text::en ? "en" : "zh";
    auto hasSameTitle = [&](const Lab& other) { return haveSameTexts({lab.title}, {other.title}, language); };
    auto hasSameHints = [&](const Lab& other) { return haveSameTexts(lab.hints, other.hints, language); };
    if (const Lab* original = findOriginal(hasSameTitle)) {
      claims.push_back(warningOf(tr("`title.{}` in lab.toml is still that of {}", key, nameOf(*original))));
    }
    if (const Lab* original = findOriginal(hasSameHints)) {
      claims.push_back(warningOf(tr("the `{}` hints in lab.toml are still those of {}", key, nameOf(*original))));
    }
  }
  return claims;
}

}  // namespace gpulab::course
