#include "classroom/intake/owners.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/text/words.h"

namespace gpulab::classroom {
namespace {

using Names = std::vector<std::string>;

// What one part of a path says.
struct Claim {
  Sender sender{};
  std::string rest{};  // The student's own name for the file, if it is within that part.
  std::uint64_t attachment = 0;
};

std::optional<Claim> moodleClaim(const std::string& part) {
  static const std::regex pattern(R"((.*?)_(\d+)_assignsubmission_[a-z]+_?(.*))");
  std::smatch found;
  if (part.find("_assignsubmission_") == std::string::npos || !std::regex_match(part, found, pattern)) return {};
  return Claim{{found[1], Lms::moodle, found[2]}, found[3]};
}

std::optional<Claim> canvasClaim(const std::string& part) {
  static const std::regex pattern(
      R"((.*?)_(LATE_|late_)?(\d+|anon_[A-Za-z0-9]{5})_(?:(\d{1,18})_(.+)|((?:text|link)\.html)))");
  std::string named = part.starts_with("anon_") || part.starts_with("LATE_anon_") ? '_' + part : part;
  std::smatch found;
  if (!std::regex_match(named, found, pattern)) return {};
  return Claim{{found[1].length() > 0 ? found[1] : found[3], Lms::canvas, found[3], found[2].matched},
               found[4].matched ? found[5] : found[6],
               found[4].matched ? std::stoull(found[4]) : 0};
}

bool isWork(const std::string& name) { return isProgramName(name) || isArchiveName(name); }

bool isLabName(const std::string& name, const Names& labNames) {
  return std::ranges::any_of(labNames, [&](const std::string& lab) { return squeezed(lab) == squeezed(name); });
}

bool isVersionMark(const std::string& text) {
  static const std::regex pattern(R"([-_ ]*(\(\d\d?\)|v\d\d?|final|fixed|new|old))");
  return std::regex_match(lowerCase(text), pattern);
}

// "alice" for alice.zip, alice_transpose.cu and alice_transpose_v2.cu.
std::string ownerOfLooseFile(const std::string& file, const Names& labNames) {
  std::string stem = stemOf(file), lower = lowerCase(stem), owner = stem;
  std::ranges::replace(lower, '_', '-');
  for (const std::string& lab : labNames) {
    size_t start = lower.find(lab), end = start + lab.size();
    if (start == std::string::npos || stem.size() - lab.size() >= owner.size()) continue;
    auto isLetter = [&](size_t at) {
      return at < stem.size() && std::isalpha(static_cast<unsigned char>(stem[at])) != 0;
    };
    if (isLetter(start - 1) || isLetter(end)) continue;
    owner = stem.substr(0, start) + (isVersionMark(stem.substr(end)) ? "" : stem.substr(end));
  }
  owner.erase(owner.find_last_not_of("-_ .") + 1);
  return owner.erase(0, owner.find_first_not_of("-_ ."));
}

std::optional<Claim> plainClaim(const Upload& upload, const Names& parts, size_t level, const Names& labNames) {
  if (parts.size() > level + 1 || upload.isFolder()) return Claim{{parts[level]}};
  if (!isWork(upload.name)) return {};
  std::string owner = ownerOfLooseFile(parts[level], labNames);
  if (owner.empty()) return {};
  return Claim{{owner}, parts[level]};
}

// The distinct names at one level of the paths.
struct Level {
  std::set<std::string> names, namesWithWork, folders;

  Level(const std::vector<Upload>& uploads, size_t level) {
    for (const Upload& upload : uploads) {
      Names parts = partsOf(upload.name);
      if (parts.size() <= level || clutterIn(upload.name) || std::ranges::count(parts, "..") > 0) continue;
      bool isFolder = parts.size() > level + 1 || upload.isFolder();
      if (isFolder) folders.insert(parts[level]);
      if (isWork(upload.name)) namesWithWork.insert(parts[level]);
      if (isFolder || isWork(upload.name)) names.insert(parts[level]);
    }
  }

  // Most, since a teacher's own alice_2026_10_final.zip looks like Canvas's too.
  bool isFromCanvas() const {
    return 2 * std::ranges::count_if(names, [](auto& name) { return canvasClaim(name).has_value(); }) >
           std::ssize(names);
  }

  bool isFromMoodle() const {
    return std::ranges::any_of(names, [](auto& name) { return moodleClaim(name).has_value(); });
  }

  bool hasLabs(const Names& labNames) const {
    return std::ranges::any_of(names, [&](const std::string& name) {
      return folders.contains(name) ? isLabName(name, labNames) : ownerOfLooseFile(name, labNames).empty();
    });
  }

  // A few programs, or folders such as a project has.
  bool looksLikeAProject() const {
    constexpr size_t fewestOfAClass = 6;
    static const Names usual = {"src", "old", "backup", "build", "final", "code", "labs", "work", "test", "tests"};
    return std::ranges::any_of(names, [&](const std::string& name) {
      if (folders.contains(name)) return std::ranges::count(usual, lowerCase(name)) > 0;
      return isProgramName(name) && namesWithWork.size() < fewestOfAClass;
    });
  }
};

// How many folders lie around the whole class. One student's folder must not be taken for such a folder.
size_t wrapperCount(const std::vector<Upload>& uploads, const std::string& stem, const Names& labNames) {
  size_t count = 0;
  for (size_t level = 0;; ++level) {
    Level here(uploads, level), inside(uploads, level + 1);
    if (here.names.size() != 1 || here.folders.empty() || here.isFromMoodle() || here.isFromCanvas()) return count;
    if (inside.isFromCanvas() || inside.isFromMoodle()) return level + 1;
    bool isDownloadsName = *here.names.begin() == stem;
    if (inside.hasLabs(labNames) || (inside.looksLikeAProject() && !isDownloadsName)) return count;
    if (inside.namesWithWork.size() > 1 || isDownloadsName) count = level + 1;
  }
}

Download sortByOwner(std::vector<Upload> uploads, const std::string& stem, const Names& labNames) {
  size_t level = wrapperCount(uploads, stem, labNames);
  bool fromCanvas = Level(uploads, level).isFromCanvas();
  std::map<std::pair<Lms, std::string>, Submission> owners;
  Download download;
  std::ranges::stable_sort(uploads, {}, &Upload::name);
  for (Upload& upload : uploads) {
    Names parts = partsOf(upload.name);
    std::optional<Claim> claim;
    if (parts.size() > level && !clutterIn(parts[level]) && !clutterIn(parts[0]) && parts[level] != "..") {
      claim = moodleClaim(parts[level]);
      if (!claim && fromCanvas) claim = canvasClaim(parts[level]);
      if (!claim) claim = plainClaim(upload, parts, level, labNames);
    }
    if (!claim) {
      if (!upload.isFolder() || !upload.refusal.empty()) download.strays.push_back(std::move(upload));
      continue;
    }
    const Sender& sender = claim->sender;
    Submission& owner =
        owners.try_emplace({sender.lms, sender.lms == Lms::none ? sender.name : sender.lmsId}, Submission{sender, {}})
            .first->second;
    owner.sender.markedLate = owner.sender.markedLate || sender.markedLate;
    if (upload.isFolder() && upload.refusal.empty()) continue;
    parts.erase(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(level) + 1);
    if (!claim->rest.empty()) parts.insert(parts.begin(), claim->rest);
    upload.name = fmt::format("{}{}", fmt::join(parts, "/"), upload.isFolder() ? "/" : "");
    upload.attachment = claim->attachment;
    owner.uploads.push_back(std::move(upload));
  }
  for (auto& entry : owners) download.submissions.push_back(std::move(entry.second));
  std::ranges::stable_sort(download.submissions, {}, [](const Submission& s) { return lowerCase(s.sender.name); });
  return download;
}

// A download that was put in a folder as it came would pass for one student's archive.
std::optional<Download> downloadWithin(const Download& outer, Unpacker& unpacker, const Names& labNames) {
  if (outer.submissions.size() != 1 || outer.submissions[0].uploads.size() != 1) return std::nullopt;
  const Upload& only = outer.submissions[0].uploads[0];
  if (outer.submissions[0].sender.lms != Lms::none || only.stored.empty() || !isArchiveName(only.name))
    return std::nullopt;
  try {
    Download inner = sortByOwner(unpacker.openDownload(only.stored), stemOf(only.name), labNames);
    if (std::ranges::all_of(inner.submissions, [](auto& each) { return each.sender.lms == Lms::none; }))
      return std::nullopt;
    inner.strays.insert(inner.strays.end(), outer.strays.begin(), outer.strays.end());
    return inner;
  } catch (const Error&) {
    return std::nullopt;  // As a student's, it is refused with the reason.
  }
}

}  // namespace

Download readDownload(const Path& source, Unpacker& unpacker, const Names& labNames) {
  Download download = sortByOwner(unpacker.openDownload(source), stemOf(source.native()), labNames);
  if (std::optional<Download> inner = downloadWithin(download, unpacker, labNames)) return *inner;
  if (std::ranges::all_of(download.submissions, [&](auto& each) { return isLabName(each.sender.name, labNames); })) {
    throw Error(tr(
        "{} has no students' work; give a download from Canvas or Moodle, or a folder with a folder for each student",
        source.string()));
  }
  return download;
}

}  // namespace gpulab::classroom
