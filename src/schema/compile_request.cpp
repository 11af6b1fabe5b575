#include "schema/compile_request.h"

namespace gpulab::report {

std::string asArgument(const Path& path) {
  return path.string().starts_with('-') || path.string().starts_with('@') ? "." / path : path;
}

std::vector<std::string> toArguments(const ObjectRequest& request) {
  std::vector<std::string> words = {"object", asArgument(request.source), asArgument(request.object)};
  auto addPath = [&](const char* option, const Path& path) {
    if (!path.empty()) words.insert(words.end(), {option, asArgument(path)});
  };
  for (const Path& folder : request.includeFolders) addPath("-I", folder);
  for (const std::string& definition : request.definitions) words.insert(words.end(), {"-D", definition});
  if (!request.dependencyFile.empty()) words.emplace_back("-MD");
  addPath("-MF", request.dependencyFile);
  if (request.counters) words.emplace_back("--counters");
  if (request.ptxas) words.emplace_back("--ptxas");
  addPath("--image", request.imageFile);
  addPath("--result", request.resultFile);
  words.insert(words.end(), request.otherFlags.begin(), request.otherFlags.end());
  return words;
}

std::vector<std::string> toArguments(const LinkRequest& request) {
  std::vector<std::string> words = {"link", asArgument(request.program)};
  for (const Path& object : request.objects) words.push_back(asArgument(object));
  words.insert(words.end(), request.flags.begin(), request.flags.end());
  return words;
}

std::optional<ObjectRequest> parseObjectRequest(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) return std::nullopt;
  ObjectRequest request{.source = arguments[0], .object = arguments[1]};
  for (std::size_t at = 2; at < arguments.size(); ++at) {
    const std::string& word = arguments[at];
    bool lacksValue = false;
    // A short option may have its value in the same word.
    auto valueOf = [&](std::string_view option) -> std::optional<std::string> {
      if (word != option) {
        bool isJoined = !option.starts_with("--") && word.starts_with(option);
        return isJoined ? std::optional(word.substr(option.size())) : std::nullopt;
      }
      lacksValue = ++at == arguments.size();
      return lacksValue ? "" : arguments[at];
    };
    if (word == "--counters" || word == "--ptxas") {
      (word == "--counters" ? request.counters : request.ptxas) = true;
    } else if (auto folder = valueOf("-I")) {
      request.includeFolders.emplace_back(*folder);
    } else if (auto definition = valueOf("-D")) {
      request.definitions.push_back(*definition);
    } else if (auto dependencies = valueOf("-MF")) {
      request.dependencyFile = *dependencies;
    } else if (auto image = valueOf("--image")) {
      request.imageFile = *image;
    } else if (auto result = valueOf("--result")) {
      request.resultFile = *result;
    } else if (word != "-MD" && word != "-MMD") {
      request.otherFlags.push_back(word);
    }
    if (lacksValue) return std::nullopt;
  }
  return request;
}

}  // namespace gpulab::report
