#include "sandbox/program/usage.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "base/system/process_group.h"

namespace gpulab::sandbox {
namespace fs = std::filesystem;
namespace {

struct Usage {
  std::uint64_t memoryBytes = 0, writtenBytes = 0, threads = 0;
  std::uint64_t fileBytes = 0, files = 0;
};

// Returns the number after a label at the start of a line. A process's name cannot fake a label, because the name is on
// the first line and has no line break.
std::uint64_t numberAfter(const std::string& text, const std::string& label) {
  size_t position = text.find('\n' + label);
  return position == std::string::npos ? 0 : std::strtoull(&text[position + 1 + label.size()], nullptr, 10);
}

void addProcess(Usage& usage, pid_t process) {
  std::string status = readProcessFile(process, "status");
  // Do not count file-backed pages, which the kernel can drop. Some kernels do not report RssFile.
  std::uint64_t kibibytes =
      numberAfter(status, "VmRSS:") - numberAfter(status, "RssFile:") + numberAfter(status, "VmSwap:");
  usage.memoryBytes += kibibytes << 10;
  usage.threads += numberAfter(status, "Threads:");
  // Unlike the folder's size, this also counts the standard output and files that are open but deleted.
  std::string transfers = readProcessFile(process, "io");
  usage.writtenBytes += std::max(numberAfter(transfers, "wchar:"), numberAfter(transfers, "write_bytes:"));
}

void addGroup(Usage& usage, pid_t leader) {
  for (pid_t member : membersOfGroup(leader)) {
    if (member != leader) addProcess(usage, member);
  }
}

// Each sandbox leads a process group.
std::uint64_t memoryOfSiblingSandboxes() {
  Usage usage;
  std::istringstream siblings(readProcessFile(getppid(), "task/" + std::to_string(getppid()) + "/children"));
  for (pid_t sibling = 0; siblings >> sibling;) {
    if (sibling != getpid()) addGroup(usage, sibling);
  }
  return usage.memoryBytes;
}

void addFiles(Usage& usage, const Policy& policy) {
  std::error_code failed, gone;
  for (fs::recursive_directory_iterator entry(policy.writable, failed), end; entry != end; entry.increment(failed)) {
    if (++usage.files > static_cast<std::uint64_t>(policy.limits.files)) return;
    if (entry->is_symlink(gone)) continue;
    if (std::uintmax_t bytes = entry->file_size(gone); !gone) usage.fileBytes += bytes;
  }
}

}  // namespace

const char* limitExceeded(const Policy& policy) {
  Usage usage;
  addGroup(usage, getpid());
  if (policy.sharesMemoryLimit) usage.memoryBytes += memoryOfSiblingSandboxes();
  addFiles(usage, policy);
  const SandboxLimits& limits = policy.limits;
  if (usage.threads > static_cast<std::uint64_t>(limits.threads)) return stop::threads;
  if (usage.memoryBytes > limits.memoryBytes) return stop::memory;
  if (std::max(usage.writtenBytes, usage.fileBytes) >= limits.writtenBytes) return stop::written;
  if (usage.files > static_cast<std::uint64_t>(limits.files)) return stop::files;
  return nullptr;
}

}  // namespace gpulab::sandbox
