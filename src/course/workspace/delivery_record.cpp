#include "course/workspace/delivery_record.h"

#include <fmt/format.h>

#include "base/text/fingerprint.h"

namespace gpulab::course {
namespace {

std::string versionOf(const Path& name, std::string_view text) {
  return fingerprintOfText(name.string() + '\0' + std::string(text));
}

}  // namespace

DeliveryRecord::DeliveryRecord(const Workspace& workspace) : file_(workspace.ownData() / "delivered.toml") {
  file_.read([&](const TomlTable& stored) {
    for (const std::string& version : stored.strings("files")) versions_.insert(version);
    if (!stored.has("latest")) return;
    TomlTable latest = stored.table("latest");
    for (const std::string& name : latest.keys()) latest_[name] = latest.string(name);
  });
}

bool DeliveryRecord::wasDelivered(const Path& name, std::string_view text) const {
  return versions_.contains(versionOf(name, text));
}

bool DeliveryRecord::isLatest(const Path& name, std::string_view text) const {
  auto latest = latest_.find(name);
  return latest == latest_.end() ? wasDelivered(name, text) : latest->second == versionOf(name, text);
}

void DeliveryRecord::add(const Path& name, std::string_view text) {
  std::string version = versionOf(name, text);
  versions_.insert(version);
  if (std::exchange(latest_[name], version) != version) hasChanged_ = true;
}

void DeliveryRecord::save() {
  if (!hasChanged_) return;
  std::string text = "format = 1\nfiles = [\n";
  for (const std::string& version : versions_) text += fmt::format("  \"{}\",\n", version);
  text += "]\n\n[latest]\n";
  for (const auto& [name, version] : latest_) text += fmt::format("\"{}\" = \"{}\"\n", name, version);
  file_.save(text);
  hasChanged_ = false;
}

}  // namespace gpulab::course
