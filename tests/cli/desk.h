// An empty current folder, in which a test writes files and runs the gpulab command as a user would.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "base/system/files.h"
#include "base/system/process.h"
#include "support/checks.h"

struct Ran {
  int status;
  std::string output;
  std::string errors;
  nlohmann::json report;  // Null unless the command wrote report.json.

  std::string said() const { return output + errors; }
};

class Desk {
 public:
  Desk();
  ~Desk();

  static void write(const gpulab::Path& file, const std::string& text);
  static void replaceIn(const gpulab::Path& file, const std::string& replace, const std::string& with);
  gpulab::ProcessOptions command(std::vector<std::string> words) const;
  Ran gpulab(std::vector<std::string> words) const;

  // Each writes the source to a file, and runs the command on it with the tested backend and a report.
  Ran run(const std::string& source, const std::vector<std::string>& options = {}) const;
  Ran lab(const std::string& verb, const std::string& lab, const std::string& source,
          const std::vector<std::string>& options = {}) const;

  bool leftTemporaryFiles() const { return !is_empty(temporary_.path()); }

 private:
  Ran onFile(std::vector<std::string> words, const std::string& source, const std::vector<std::string>& options) const;

  gpulab::ScratchFolder folder_, temporary_;
  gpulab::Path previous_;
};

// A file of one of the course's labs, with one piece of its text replaced.
std::string labFile(const std::string& path, const std::string& replace = "", const std::string& with = "");
