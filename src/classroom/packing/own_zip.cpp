#include "classroom/packing/own_zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <ctime>
#include <memory>
#include <optional>

#include "base/system/error.h"
#include "base/text/utf8_locale.h"
#include "classroom/running/digest.h"

namespace gpulab::classroom {

constexpr la_int64_t largestOwnZip = 256 << 20;

std::string zipBytes(const ZipFiles& files, const std::set<std::string>& readOnly) {
  Utf8Locale locale;
  std::string bytes;
  std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(), archive_write_free);
  auto append = [](archive*, void* to, const void* data, size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  auto require = [&](bool worked) {
    if (worked) return;
    const char* cause = archive_error_string(zip.get());
    throw Error(tr("cannot make a zip: {}", cause != nullptr ? cause : "libarchive"));
  };
  archive_write_set_format_zip(zip.get());
  archive_write_set_bytes_in_last_block(zip.get(), 1);
  require(archive_write_open(zip.get(), &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const auto& [name, text] : files) {
    std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (text.starts_with("#!")    ? 0755
                                                    : readOnly.contains(name) ? 0444
                                                                              : 0644));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    archive_entry_set_size(entry.get(), std::ssize(text));
    require(archive_write_header(zip.get(), entry.get()) >= ARCHIVE_WARN);
    require(archive_write_data(zip.get(), text.data(), text.size()) == std::ssize(text));
  }
  require(archive_write_close(zip.get()) == ARCHIVE_OK);
  return bytes;
}

namespace {

// Returns nothing if the bytes are not a zip, or if it unpacks to far more than any zip of ours.
std::optional<ZipFiles> filesInZip(const std::string& bytes) {
  la_int64_t bytesLeft = largestOwnZip;
  Utf8Locale locale;
  std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(), archive_read_free);
  archive_read_support_format_zip(zip.get());
  if (archive_read_open_memory(zip.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) return std::nullopt;
  ZipFiles files;
  archive_entry* entry = nullptr;
  while (archive_read_next_header(zip.get(), &entry) == ARCHIVE_OK) {
    la_int64_t size = archive_entry_size(entry);
    if (size < 0 || (bytesLeft -= size) < 0 || archive_entry_pathname(entry) == nullptr) return std::nullopt;
    std::string& text = files[archive_entry_pathname(entry)] = std::string(size, '\0');
    if (archive_read_data(zip.get(), text.data(), text.size()) != size) return std::nullopt;
  }
  return archive_errno(zip.get()) == 0 ? std::optional(files) : std::nullopt;
}

}  // namespace

void addFolder(ZipFiles& files, const Path& folder, const Path& prefix) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[prefix / entry.path().lexically_relative(folder)] = readFile(entry);
  }
}

OwnZip::OwnZip(Path file, std::string purpose, const Path& top)
    : file_(std::move(file)), purpose_(std::move(purpose)), sealName_(top / ".gpulab/seal.toml") {
  if (!exists(symlink_status(file_)) || isAsWritten()) return;
  throw Error(
      tr("{} is in the way: this command did not write it, or it has been changed since. Move it, or choose another "
         "place with --out",
         file_.string()));
}

std::string OwnZip::sealOf(const ZipFiles& files) const {
  Digest digest;
  digest.add(purpose_);
  for (const auto& [name, text] : files) {
    if (name == sealName_) continue;
    digest.add(name);
    digest.add(text);
  }
  return fmt::format("# gpulab replaces this zip only while it is unchanged.\nformat = 1\nsha256 = \"{}\"\n",
                     digest.finish());
}

bool OwnZip::isAsWritten() const {
  if (!is_regular_file(symlink_status(file_)) || file_size(file_) > largestOwnZip) return false;
  std::optional<ZipFiles> files = filesInZip(readFile(file_));
  return files && files->contains(sealName_) && files->at(sealName_) == sealOf(*files);
}

void OwnZip::write(ZipFiles files, bool isSecret) const {
  // libarchive normalises Unicode names when it reads them. So compute the checksum from the files as read back.
  files[sealName_] = sealOf(filesInZip(zipBytes(files, {})).value_or(files));
  std::string bytes = zipBytes(files, readOnly_);
  makeFolder(absolute(file_).parent_path());
  mode_t usual = umask(077);
  std::unique_ptr<mode_t, void (*)(mode_t*)> restore(&usual, [](mode_t* mask) { umask(*mask); });
  if (!isSecret) umask(usual);
  writeFile(file_, bytes);
}

}  // namespace gpulab::classroom
