#include "classroom/intake/plain_folder.h"

#include <algorithm>
#include <regex>

#include "base/language/language.h"
#include "classroom/intake/upload.h"

namespace gpulab::classroom {
namespace {

// The parts of a file name before and after a lab's name. If it has no lab's name, all of it is `before`.
struct AroundLab {
  std::string before, after;
};

bool isVersionMark(const std::string& text) {
  static const std::regex pattern(R"(\(\d\d?\)|v\d\d?|final|fixed|new|old)");
  return std::regex_match(lowerCase(text), pattern);
}

std::string withoutSeparators(std::string text) {
  text.erase(text.find_last_not_of("-_ .") + 1);
  return text.erase(0, text.find_first_not_of("-_ ."));
}

// The longest lab's name counts, since one may be part of another.
AroundLab aroundLab(const std::string& file, const std::vector<std::string>& labNames) {
  std::string stem = stemOf(file), dashed = stem;
  std::ranges::replace(dashed, '_', '-');
  auto isLetter = [&](size_t at) {
    return at < stem.size() && std::isalpha(static_cast<unsigned char>(stem[at])) != 0;
  };
  size_t start = stem.size(), length = 0;
  for (const std::string& lab : labNames) {
    for (size_t at = 0; lab.size() > length && at + lab.size() <= stem.size(); ++at) {
      if (isLetter(at - 1) || isLetter(at + lab.size()) || lowerCase(dashed.substr(at, lab.size())) != lab) continue;
      start = at;
      length = lab.size();
    }
  }
  std::string after = withoutSeparators(stem.substr(start + length));
  return {withoutSeparators(stem.substr(0, start)), isVersionMark(after) ? "" : after};
}

bool isAnyonesName(const std::string& owner) {
  static const std::vector<std::string> usual = {"", "main", "kernel", "solution", "starter", "answer", "test"};
  return std::ranges::count(usual, lowerCase(owner)) > 0;
}

}  // namespace

bool isWorkName(const std::string& name) { return isProgramName(name) || isArchiveName(name); }

bool isLabName(const std::string& name, const std::vector<std::string>& labNames) {
  return std::ranges::count(labNames, squeezed(name), squeezed) > 0;
}

bool isNamedOnlyForALab(const std::string& file, const std::vector<std::string>& labNames) {
  AroundLab around = aroundLab(file, labNames);
  return around.before.empty() && around.after.empty();
}

Claims plainClaims(const std::set<std::string>& names, const std::set<std::string>& folders,
                   const std::vector<std::string>& labNames) {
  Claims claims;
  std::set<std::string> owners;
  std::map<std::string, AroundLab> twoSided;
  for (const std::string& name : names) {
    bool isFolder = folders.contains(name);
    AroundLab around = isFolder ? AroundLab{name, ""} : aroundLab(name, labNames);
    std::string owner = around.before + around.after;
    if (!around.before.empty() && !around.after.empty()) {
      twoSided[name] = around;
    } else if (isFolder ? !isLabName(name, labNames) : !isAnyonesName(owner)) {
      claims[name] = {{owner}, isFolder ? "" : name};
      owners.insert(owner);
    }
  }
  // In hw3_transpose_ann.cu the owner comes last, and in ann_transpose_fast.cu first.
  for (const auto& [name, around] : twoSided) {
    bool isFirst = owners.contains(around.before), isLast = owners.contains(around.after);
    Sender sender{isFirst ? around.before : around.after};
    if (isFirst == isLast) {
      sender = {.name = around.before + '_' + around.after,
                .doubt = tr("cannot tell whose {} is; put it in a folder with the student's name or ID", name)};
    }
    claims[name] = {sender, name};
  }
  return claims;
}

}  // namespace gpulab::classroom
