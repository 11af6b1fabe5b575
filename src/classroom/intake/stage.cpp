#include "classroom/intake/stage.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/source/includes.h"
#include "base/text/unicode.h"
#include "base/text/words.h"

namespace gpulab::classroom {
namespace {

constexpr size_t mostHeaders = 100;

// Canvas renames a second upload of util.h, and file names on Windows are case-insensitive.
bool isSameFileName(const std::string& uploaded, const std::string& included) {
  std::string have = lowerCase(baseNameOf(uploaded)), want = lowerCase(baseNameOf(included));
  // A request for "tile-16.h" must match "tile-16-1.h", but not "tile.h".
  return have == want || (have.starts_with(want.substr(0, want.find('.'))) && have.size() > want.size() &&
                          withoutRepeatMark(have) == withoutRepeatMark(want));
}

// Prefers the newest upload, and then the exact path in the #include. An upload can lose its folders, so the fallback
// is the nearest file with that name.
const Upload* includedFile(const std::string& included, const Upload& from, const std::vector<Upload>& uploads) {
  std::string expected = (Path(from.name).parent_path() / included).lexically_normal();
  auto rank = [&](const Upload& upload) {
    auto shared = std::ranges::mismatch(Path(upload.name).parent_path().native(), from.name).in2 - from.name.begin();
    return std::tuple(upload.attachment, upload.name == expected, shared);
  };
  // If the file includes "tile-2.h" as well, that upload is no second version of "tile.h".
  const std::string source = sourceText(from);
  auto isAnotherHeader = [&, others = quotedIncludes(source)](const Upload& upload) {
    const std::string name = baseNameOf(upload.name);
    return lowerCase(name) != lowerCase(baseNameOf(included)) && std::ranges::count(others, name) > 0;
  };
  const Upload* best = nullptr;
  for (const Upload& upload : uploads) {
    if (upload.stored.empty() || !isSameFileName(upload.name, included) || isAnotherHeader(upload)) continue;
    if (best == nullptr || rank(upload) > rank(*best)) best = &upload;
  }
  return best;
}

class Stage {
 public:
  Stage(const std::vector<Upload>& uploads, Path folder) : uploads_(uploads), folder_(std::move(folder)) {}

  void write(const Upload& upload, const std::string& name) {
    names_[&upload] = name;
    taken_.insert(name);
    std::string source = sourceText(upload), text;
    size_t copied = 0;
    for (std::string_view included : quotedIncludes(source)) {
      size_t start = included.data() - source.data(), length = included.size();
      text += source.substr(copied, start - copied) + stagedName(source.substr(start, length), upload);
      copied = start + length;
    }
    writeFile(folder_ / name, text + source.substr(copied));
  }

  std::vector<const Upload*> headers;

 private:
  std::string stagedName(const std::string& written, const Upload& from) {
    std::string included = written;
    std::ranges::replace(included, '\\', '/');
    if (lowerCase(baseNameOf(included)) == "lab.h") return "lab.h";  // Always the lab's own.
    const Upload* header = included.starts_with("gpu/") ? nullptr : includedFile(included, from, uploads_);
    if (header == nullptr || (headers.size() >= mostHeaders && !names_.contains(header))) return written;
    if (!names_.contains(header)) {
      std::string name = baseNameOf(included);
      if (taken_.contains(name) || name.size() > longestName) name = "header-" + std::to_string(headers.size()) + ".h";
      headers.push_back(header);
      write(*header, name);
    }
    return names_[header];
  }

  static constexpr size_t longestName = 200;

  const std::vector<Upload>& uploads_;
  Path folder_;
  std::map<const Upload*, std::string> names_;
  std::set<std::string> taken_;
};

}  // namespace

std::string sourceText(const Upload& upload) {
  std::string bytes = readFile(upload.stored);
  std::optional<DecodedText> text = decodeText(bytes);
  return text ? text->utf8 : withValidUtf8(bytes);
}

std::vector<const Upload*> stageAnswer(const Upload& main, const std::vector<Upload>& uploads, const Path& file) {
  create_directories(file.parent_path());
  Stage stage(uploads, file.parent_path());
  stage.write(main, file.filename());
  return stage.headers;
}

}  // namespace gpulab::classroom
