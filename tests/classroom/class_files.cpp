#include "classroom/class_files.h"

#include <archive.h>
#include <archive_entry.h>

namespace {

std::string archiveOf(const std::vector<Member>& members, bool isZip, bool isCompressed = true) {
  archive* writer = archive_write_new();
  (isZip ? archive_write_set_format_zip : archive_write_set_format_gnutar)(writer);
  if (!isZip) archive_write_add_filter_gzip(writer);
  if (!isCompressed) archive_write_zip_set_compression_store(writer);
  archive_write_set_bytes_in_last_block(writer, 1);
  std::string bytes;
  auto append = [](archive*, void* to, const void* data, size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  REQUIRE(archive_write_open(writer, &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const Member& member : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, member.name.c_str());
    archive_entry_set_mode(entry, 0644 | (!member.linkTo.empty()       ? AE_IFLNK
                                          : member.name.ends_with('/') ? AE_IFDIR
                                                                       : AE_IFREG));
    if (!member.linkTo.empty()) archive_entry_set_symlink(entry, member.linkTo.c_str());
    archive_entry_set_size(entry, std::ssize(member.bytes));
    REQUIRE(archive_write_header(writer, entry) == ARCHIVE_OK);
    archive_write_data(writer, member.bytes.data(), member.bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes;
}

}  // namespace

std::string zipOf(const std::vector<Member>& members) { return archiveOf(members, true); }
std::string storedZipOf(const std::vector<Member>& members) { return archiveOf(members, true, false); }
std::string tarballOf(const std::vector<Member>& members) { return archiveOf(members, false); }

gpulab::classroom::Assignment weekWith(const std::string& lines) {
  Desk::write("week.toml", "title = \"Week 3\"\nlabs = [\"vector-add\", \"transpose\"]\n" + lines);
  return gpulab::classroom::loadAssignment("week.toml");
}

std::string addFile(const std::string& name, const std::string& replace, const std::string& with) {
  return labFile(gpulab::course::openLab("vector-add").folder / name, replace, with);
}

std::string transposeFile(const std::string& name, const std::string& replace, const std::string& with) {
  return labFile(gpulab::course::openLab("transpose").folder / name, replace, with);
}
