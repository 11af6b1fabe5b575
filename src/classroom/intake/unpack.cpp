#include "classroom/intake/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>
#include <set>
#include <utility>

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/system/interrupt.h"
#include "base/text/unicode.h"
#include "base/text/utf8_locale.h"
#include "base/text/wording.h"
#include "base/text/words.h"

namespace gpulab::classroom {
namespace {

constexpr size_t longestEntryName = 1024;

// Thrown for a bad archive, and affects only that archive. An Error, such as a full disk, stops the grading.
struct Refusal {
  std::string reason;
};

bool isWorthStoring(const std::string& name) {
  return isArchiveName(name) || isProgramName(name) || isHeaderName(name);
}

// Each part is decoded by itself, because a GBK name can lie in a UTF-8 folder. Backslashes become slashes only
// afterwards, because in GBK that byte can be half of a character.
std::string decodedName(std::string_view bytes) {
  std::string name;
  for (const std::string& part : partsOf(bytes.substr(0, longestEntryName))) {
    std::optional<DecodedText> decoded = decodeText(part);
    name += (name.empty() ? "" : "/") + printable(decoded ? decoded->utf8 : part);
  }
  std::ranges::replace(name, '\\', '/');
  return name;
}

std::string refusalOfName(std::string_view bytes, const std::string& name) {
  if (bytes.size() > longestEntryName) return tr("a name is longer than {} bytes", longestEntryName);
  bool isAbsolute = bytes.starts_with('/') || name.starts_with('/') || name.find(":/") == 1;
  if (isAbsolute || std::ranges::count(partsOf(name), "..") > 0)
    return tr("the name `{}` leads out of the archive", name);
  return "";
}

std::string refusalOfLink(const std::string& name) {
  return tr("`{}` is a link or a device, and not a plain file", baseNameOf(name));
}

bool startsAsZip(const Path& file) {
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "PK\x03\x04";
}

}  // namespace

struct Unpacker::Allowance {
  std::uint64_t mostBytes, mostEntries;
  std::uint64_t bytes = 0, entries = 0;

  void take(std::uint64_t moreBytes, std::uint64_t moreEntries) {
    if (moreBytes > mostBytes - bytes) throw Refusal{tr("it unpacks to more than {}", byteSize(mostBytes))};
    bytes += moreBytes;
    entries += moreEntries;
    if (entries > mostEntries) throw Refusal{tr("it holds more than {} files", withCommas(mostEntries))};
  }
};

class Unpacker::Archive {
 public:
  enum class Zip { byDirectory, fromStart };

  // A zip's central directory is at its end, so reading through that directory detects a truncated zip.
  explicit Archive(const Path& file, Zip zip = Zip::byDirectory) {
    // Enable only safe formats. Some of libarchive's other formats refer to local files, and some filters run programs.
    for (auto support :
         {!startsAsZip(file)        ? archive_read_support_format_zip
          : zip == Zip::byDirectory ? archive_read_support_format_zip_seekable
                                    : archive_read_support_format_zip_streamable,
          archive_read_support_format_tar, archive_read_support_format_7zip, archive_read_support_format_rar,
          archive_read_support_format_rar5, archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
          archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
      support(reader_.get());
    }
    if (archive_read_open_filename(reader_.get(), file.c_str(), sizeof buffer_) == ARCHIVE_OK) return;
    if (startsAsZip(file)) throw cutOff();
    refuse();
  }

  // If an uncompressed zip is truncated just after a nested zip, libarchive reads the nested zip's directory instead.
  // We detect that by comparing the first entry of the directory with the first entry of the file.
  static void requireWhole(const Path& file) {
    auto firstName = [&](Zip zip) {
      Archive archive(file, zip);
      archive_entry* entry = archive.next();
      return std::string(entry != nullptr && archive_entry_pathname(entry) != nullptr ? archive_entry_pathname(entry)
                                                                                      : "");
    };
    if (startsAsZip(file) && firstName(Zip::byDirectory) != firstName(Zip::fromStart)) throw cutOff();
  }

  // Null at the end.
  archive_entry* next() {
    throwIfInterrupted();
    archive_entry* entry = nullptr;
    int status = archive_read_next_header(reader_.get(), &entry);
    if (status == ARCHIVE_EOF) return nullptr;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) refuse();
    if (archive_entry_is_encrypted(entry) != 0) throw Refusal{tr("it needs a password")};
    return entry;
  }

  // The headers of a compressed tar can be huge by themselves, so they count too.
  std::uint64_t bytesDecompressed() const {
    return archive_filter_count(reader_.get()) > 1 ? archive_filter_bytes(reader_.get(), 0) : 0;
  }

  // Calls `grew` with the size so far, which may differ from the entry's declared size. Stops if `grew` returns false.
  template <typename Grew>
  void copyEntry(const Path& to, Grew grew) {
    std::ofstream file(to, std::ios::binary);
    std::uint64_t size = 0;
    while (la_ssize_t count = archive_read_data(reader_.get(), buffer_, sizeof buffer_)) {
      if (count < 0) refuse();
      if (!grew(size += count) || !file.write(buffer_, count)) break;
    }
    file.close();
    if (!file) throw Error(tr("cannot write {}: {}", to.string(), strerror(errno)));
  }

 private:
  static Refusal cutOff() { return {tr("it is damaged: its end is missing")}; }

  [[noreturn]] void refuse() const {
    const char* cause = archive_error_string(reader_.get());
    throw Refusal{tr("it is damaged, or not an archive ({})", printable(cause != nullptr ? cause : "?"))};
  }

  Utf8Locale locale_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
  char buffer_[1 << 16];
};

Unpacker::Unpacker(Path folder, IntakeLimits limits) : folder_(std::move(folder)), limits_(limits) {
  create_directories(folder_);
}

Unpacker::~Unpacker() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

std::string Unpacker::refusalOfSize(const std::string& name, std::uint64_t bytes) const {
  std::uint64_t most = isArchiveName(name) ? limits_.unpackedBytes : limits_.sourceBytes;
  return bytes > most ? tr("it is larger than {}", byteSize(most)) : "";
}

std::vector<Upload> Unpacker::listFolder(const Path& folder) const {
  std::vector<Upload> uploads;
  for (std::filesystem::recursive_directory_iterator next(folder), end; next != end; ++next) {
    throwIfInterrupted();
    const Path& path = next->path();
    Upload& upload = uploads.emplace_back(Upload{.name = decodedName(path.lexically_relative(folder).native())});
    struct stat facts {};
    bool readable =
        lstat(path.c_str(), &facts) == 0 && access(path.c_str(), S_ISDIR(facts.st_mode) ? R_OK | X_OK : R_OK) == 0;
    std::string cause = strerror(errno);
    if (toolGeneratedPrefix(upload.name) || !readable) next.disable_recursion_pending();
    if (toolGeneratedPrefix(upload.name)) continue;

    bool matters = isWorthStoring(upload.name) || S_ISDIR(facts.st_mode);
    if (S_ISDIR(facts.st_mode) || (next.depth() == 0 && next->is_directory())) upload.name += '/';
    if (facts.st_mode != 0 && !S_ISDIR(facts.st_mode) && !S_ISREG(facts.st_mode)) {
      upload.refusal = refusalOfLink(decodedName(path.filename().native()));
    } else if (matters && !readable) {
      upload.refusal = tr("it cannot be read: {}", cause);
    } else if (isWorthStoring(upload.name)) {
      upload.refusal = refusalOfSize(upload.name, facts.st_size);
      upload.modified = facts.st_mtime;
      if (upload.refusal.empty()) upload.stored = path;
    } else if (readable && isDocumentName(upload.name) && std::cmp_less_equal(facts.st_size, limits_.documentBytes)) {
      upload.document = path;
    }
  }
  return uploads;
}

std::vector<Upload> Unpacker::unpack(const Path& file, Allowance& allowance, bool refuseWhole) {
  Archive::requireWhole(file);
  Archive archive(file);
  std::vector<Upload> uploads;
  std::set<std::string> clutter;
  while (archive_entry* entry = archive.next()) {
    std::uint64_t declared = std::max<la_int64_t>(archive_entry_size(entry), 0);
    allowance.take(declared, 1);
    if (archive.bytesDecompressed() > allowance.mostBytes) allowance.take(archive.bytesDecompressed(), 0);

    const char* written = archive_entry_pathname(entry);
    std::string_view bytes = written != nullptr ? written : "(unreadable name)";
    Upload upload{.name = decodedName(bytes), .modified = archive_entry_mtime(entry)};
    upload.refusal = refusalOfName(bytes, upload.name);
    if (std::optional<std::string> start = toolGeneratedPrefix(upload.name); start && upload.refusal.empty()) {
      if (clutter.insert(*start).second) uploads.push_back({.name = *start});
      continue;
    }
    if (upload.name.empty()) continue;
    bool isFolder = archive_entry_filetype(entry) == AE_IFDIR;
    bool isPlain = archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
    if (isFolder && !upload.isFolder()) upload.name += '/';
    if (upload.refusal.empty() && !isFolder && !isPlain) upload.refusal = refusalOfLink(upload.name);
    // A build folder often has a harmless link. That is no reason to refuse the whole archive.
    bool isHarmless = !isWorthStoring(upload.name) && refusalOfName(bytes, upload.name).empty();
    if (refuseWhole && !upload.refusal.empty() && !isHarmless) throw Refusal{upload.refusal};

    bool isDocument = isDocumentName(upload.name);
    if (upload.refusal.empty() && (isWorthStoring(upload.name) || isDocument)) {
      auto fits = [&](std::uint64_t size) {
        if (size > declared) allowance.take(size - std::exchange(declared, size), 0);
        if (isDocument) return declared <= limits_.documentBytes;
        return (upload.refusal = refusalOfSize(upload.name, declared)).empty();
      };
      Path stored = folder_ / std::to_string(storedCount_++);
      if (fits(0)) archive.copyEntry(stored, fits);
      if (fits(0)) (isDocument ? upload.document : upload.stored) = stored;
    }
    uploads.push_back(std::move(upload));
  }
  return uploads;
}

std::vector<Upload> Unpacker::openDownload(const Path& source) {
  if (is_directory(source)) return listFolder(source);
  requireFile(source);
  try {
    Allowance allowance{limits_.downloadBytes, limits_.downloadEntries};
    return unpack(source, allowance, false);
  } catch (const Refusal& refusal) {
    throw Error(
        tr("cannot read {}: {}. Download it again, or unpack it and give the folder", source.string(), refusal.reason));
  }
}

void Unpacker::expand(const Upload& upload, int depth, Allowance& allowance, std::vector<Upload>& opened) {
  if (upload.stored.empty() || !(isArchiveName(upload.name) || startsAsZip(upload.stored))) {
    return opened.push_back(upload);
  }
  try {
    if (depth == limits_.depth) throw Refusal{tr("archives are nested more than {} deep", limits_.depth)};
    std::vector<Upload> contents = unpack(upload.stored, allowance, true);
    if (contents.empty()) opened.push_back({.name = upload.name});
    for (Upload& inner : contents) {
      inner.name = upload.name + '/' + inner.name;
      inner.attachment = upload.attachment;
      expand(inner, depth + 1, allowance, opened);
    }
  } catch (const Refusal& refusal) {
    opened.push_back({.name = upload.name, .refusal = refusal.reason});
  }
}

std::vector<Upload> Unpacker::openArchives(const std::vector<Upload>& uploads) {
  Allowance allowance{limits_.unpackedBytes, limits_.entries};
  std::vector<Upload> opened;
  for (const Upload& upload : uploads) expand(upload, 0, allowance, opened);
  std::ranges::stable_sort(opened, {}, &Upload::name);
  return opened;
}

}  // namespace gpulab::classroom
