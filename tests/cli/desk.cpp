#include "desk.h"

using namespace gpulab;

Desk::Desk() : previous_(std::filesystem::current_path()) { current_path(folder_.path()); }
Desk::~Desk() { current_path(previous_); }

void Desk::write(const Path& file, const std::string& text) {
  create_directories(absolute(file).parent_path());
  writeFile(file, text);
}

void Desk::replaceIn(const Path& file, const std::string& replace, const std::string& with) {
  writeFile(file, labFile(absolute(file), replace, with));
}

ProcessOptions Desk::command(std::vector<std::string> words) const {
  words.insert(words.begin(), GPULAB);
  return {.command = words, .environment = {{"TMPDIR", temporary_.path()}, {"LC_ALL", "C"}}};
}

Ran Desk::gpulab(std::vector<std::string> words) const {
  std::filesystem::remove("report.json");
  Finished finished = runProcess(command(std::move(words)));
  REQUIRE(finished.exit->signal == 0);
  CHECK(!leftTemporaryFiles());
  Ran ran{finished.exit->status, finished.output, finished.errors, {}};
  if (std::filesystem::exists("report.json")) ran.report = nlohmann::json::parse(readFile("report.json"));
  return ran;
}

Ran Desk::onFile(std::vector<std::string> words, const std::string& source,
                 const std::vector<std::string>& options) const {
  write("mine.cu", source);
  words.insert(words.end(), {"mine.cu", "--backend", testedBackend(), "--report", "report.json"});
  words.insert(words.end(), options.begin(), options.end());
  return gpulab(words);
}

Ran Desk::run(const std::string& source, const std::vector<std::string>& options) const {
  return onFile({"run"}, source, options);
}

Ran Desk::lab(const std::string& verb, const std::string& lab, const std::string& source,
              const std::vector<std::string>& options) const {
  return onFile({verb, lab}, source, options);
}

std::string labFile(const std::string& path, const std::string& replace, const std::string& with) {
  std::string text = readFile(Path(LABS_FOLDER) / path);
  REQUIRE(text.find(replace) != std::string::npos);
  return text.replace(text.find(replace), replace.size(), with);
}
