#include "report/facts/hip_spelling.h"

#include <map>
#include <regex>

#include "base/source/tokens.h"

namespace gpulab::report {
namespace {

// These are the names in findings that differ by more than their prefix.
const std::map<std::string, std::string> irregularNames = {{"CUDA", "HIP"},
                                                           {"cudaMallocHost", "hipHostMalloc"},
                                                           {"cudaHostAlloc", "hipHostMalloc"},
                                                           {"cudaFreeHost", "hipHostFree"},
                                                           {"cudaErrorMemoryAllocation", "hipErrorOutOfMemory"},
                                                           {"cudaErrorInvalidResourceHandle", "hipErrorInvalidHandle"},
                                                           {"cudaErrorSymbolNotFound", "hipErrorNotFound"},
                                                           {"cuBLAS", "hipBLAS"},
                                                           {"__ballot_sync", "__ballot"}};

}  // namespace

HipSpelling::HipSpelling(std::string_view source) {
  for (const Token& token : tokensOf(source)) {
    if (token.kind != Token::word) continue;
    ownWords_.emplace(token.text);
    hipNames_ += token.text.starts_with("hip") ? 1 : 0;
    cudaNames_ += token.text.starts_with("cuda") || token.text.starts_with("gpu") ? 1 : 0;
  }
  if (source.find("hip/hip_runtime") == std::string_view::npos && !ownWords_.contains("hipMalloc")) hipNames_ = 0;
}

std::string HipSpelling::respelled(const std::string& word) const {
  if (ownWords_.contains(word)) return word;
  if (const auto irregular = irregularNames.find(word); irregular != irregularNames.end()) return irregular->second;
  return word.starts_with("cuda") ? "hip" + word.substr(4) : word.starts_with("cu") ? "hip" + word.substr(2) : word;
}

void HipSpelling::respell(Finding& finding) const {
  static const std::regex name(R"(\b(CUDA|cuBLAS|__ballot_sync|cu(da|blas|fft|rand)[A-Z]\w*)\b)");
  const auto respellPhrase = [&](Phrase& phrase) {
    if (phrase.empty()) return;
    std::string rest = phrase.text(), text;
    for (std::smatch found; std::regex_search(rest, found, name); rest = found.suffix())
      text += found.prefix().str() + respelled(found.str());
    phrase = text + rest;
  };
  respellPhrase(finding.message);
  respellPhrase(finding.help);
  for (Location& location : finding.locations) respellPhrase(location.label);
  for (Phrase& note : finding.notes) respellPhrase(note);
}

}  // namespace gpulab::report
