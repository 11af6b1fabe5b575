// Where gpulab's own files are. The build tree and an installed tree have one layout, found from the running program.
#pragma once

#include <string>

#include "base/system/files.h"

namespace gpulab {

inline Path prefix() { return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path(); }

inline Path labsFolder() { return prefix() / "share/gpulab/labs"; }
inline Path glossaryFile() { return prefix() / "share/gpulab/glossary.toml"; }
inline Path builtLabFolder(const std::string& lab) { return prefix() / "lib/gpulab/labs" / lab; }
inline Path backendFolder(const std::string& backend) { return prefix() / "lib/gpulab" / backend; }

inline bool isBuilt(const std::string& backend) { return exists(backendFolder(backend) / "probe"); }

// What to put on the include path for <harness/...>.
inline Path harnessFolder() { return prefix() / "share/gpulab/include"; }

}  // namespace gpulab
