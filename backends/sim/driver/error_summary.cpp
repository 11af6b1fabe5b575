#include "driver/error_summary.h"

#include <algorithm>
#include <set>
#include <span>

#include "base/language/phrase.h"
#include "driver/library_files.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostErrorsShown = 3, mostNotesShown = 2;

using ErrorWithNotes = std::span<const Diagnostic>;

bool isUsers(const Diagnostic& diagnostic) { return !diagnostic.file.empty() && !isLibraryFile(diagnostic.file); }

std::string hintForHostCode(ErrorWithNotes error, const Diagnostic& shown) {
  if (mentions(shown.code, "cout") || mentions(shown.code, "cerr"))
    return tr("device code has no std::cout: use printf");
  if (error[0].says({"__host__ variable"}))
    return tr("device code cannot read the host's variables: pass the value as an argument, or use __constant__");
  if (mentions(shown.code, "rand("))
    return tr("device code has no rand: make the numbers on the host, or use curand_kernel.h");
  const auto declares = [](const Diagnostic& note) { return note.says({"declared here"}) || note.says({"candidate"}); };
  if (std::ranges::any_of(error, [&](const Diagnostic& note) { return declares(note) && isUsers(note); }))
    return tr("device code can call only a function that is marked __device__, or __host__ __device__");
  return tr(
      "most of the standard library, such as std::vector, exists only on the host: use plain arrays and pointers");
}

std::string hintFor(ErrorWithNotes error, const Diagnostic& shown) {
  const auto anySays = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(error, [&](const Diagnostic& diagnostic) { return diagnostic.says(parts); });
  };
  const Diagnostic& first = error[0];
  if (first.says({"no matching function for call to 'atomic"}))
    return tr("an atomic takes an address, as in atomicAdd(&sum, x), and only some types have one");
  if (first.says({"reference to __host__ "}) || anySays({"call to __host__ function from __"}))
    return hintForHostCode(error, shown);
  if (first.says({"reference to __device__ "}) || anySays({"call to __device__ function from __host__"}))
    return tr("only device code can use this: mark the caller __global__ or __device__");
  if (first.says({"global function", "not configured"}))
    return tr("launch a kernel as kernel<<<blocks, threads>>>(arguments)");
  if (first.says({"kernel call to non-global"})) return tr("mark the function __global__");
  if (first.says({"must have void return type"}))
    return tr("a kernel returns nothing: write its result through a pointer");
  if (first.says({"variable", "length array"}))
    return tr(
        "the size must be a constant; for one that varies, use extern __shared__ and the launch's third argument");
  if (first.says({"initialization is not supported for __shared__"}))
    return tr("let one thread set a shared variable, and then call __syncthreads()");
  return "";
}

// An error inside a header is moved to the user's line that led there.
std::string textOf(ErrorWithNotes error, const Diagnostic& shown) {
  std::string text = shown.text;
  if (&shown != error.data()) {
    text = fmt::format("{}:{}:{}: error: {}\n", shown.file, shown.line, shown.column, error[0].message) +
           shown.text.substr(shown.text.find('\n') + 1);
  }
  const std::string hint = hintFor(error, shown);
  if (!hint.empty()) return text + tr("help: {}", hint) + '\n';
  const bool hasUsersNote = std::ranges::any_of(error.subspan(1), isUsers);
  std::size_t notes = 0;
  for (const Diagnostic& note : error.subspan(1)) {
    if (&note != &shown && (isUsers(note) || !hasUsersNote) && ++notes <= mostNotesShown) text += note.text;
  }
  return text;
}

}  // namespace

std::string summaryOfErrors(const std::vector<Diagnostic>& diagnostics) {
  std::string summary;
  std::set<std::pair<std::string, int>> lines;
  for (auto start = diagnostics.begin(); start != diagnostics.end(); ++start) {
    if (!start->isError() || start->says({"too many errors emitted"})) continue;
    const ErrorWithNotes error(
        start, std::find_if(start + 1, diagnostics.end(), [](auto& next) { return next.level != "note"; }));
    const auto users = std::ranges::find_if(error, isUsers);
    if (users == error.end() && !lines.empty()) continue;
    const Diagnostic& shown = users != error.end() ? *users : *start;
    if (lines.emplace(shown.file, shown.line).second && lines.size() <= mostErrorsShown)
      summary += textOf(error, shown);
  }
  if (lines.size() > mostErrorsShown)
    summary += tr("... and errors on {}: fix these first", countOf(lines.size() - mostErrorsShown, "more line")) + '\n';
  return summary;
}

}  // namespace gpulab::sim
