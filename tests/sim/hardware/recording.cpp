#include "recording.h"

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace gpulab::hardware {
namespace {

std::string firstLine() { return "gpulab hardware results " + std::to_string(recordingVersion); }

}  // namespace

void writeRecording(const std::string& path, const Recording& recording) {
  std::ofstream file(path, std::ios::binary);
  file << firstLine() << '\n' << recording.card << '\n' << recording.density << '\n';
  for (const auto& [key, values] : recording.results) {
    int bytes = (71 - std::countl_zero(*std::max_element(values.begin(), values.end()))) / 8;
    file << key << '\n' << bytes << ' ' << values.size() << '\n';
    for (std::uint64_t value : values) {
      for (int byte = 0; byte < bytes; byte++) file.put(static_cast<char>(value >> (8 * byte)));
    }
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

Recording readRecording(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  if (!std::getline(file, line) || line != firstLine())
    throw std::runtime_error(path + " does not start with: " + firstLine());
  Recording recording;
  std::getline(file, recording.card);
  (file >> recording.density).ignore();
  while (std::getline(file, line)) {
    int bytes = 0;
    std::size_t count = 0;
    (file >> bytes >> count).ignore();
    Column& values = recording.results[line] = Column(count);
    for (std::uint64_t& value : values) {
      for (int byte = 0; byte < bytes; byte++) value |= static_cast<std::uint64_t>(file.get()) << (8 * byte);
    }
    if (!file) throw std::runtime_error(path + " is cut short");
  }
  return recording;
}

}  // namespace gpulab::hardware
