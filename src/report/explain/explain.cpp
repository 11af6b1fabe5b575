#include "report/explain/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "base/language/language.h"
#include "base/text/suggestion.h"
#include "base/text/wording.h"
#include "report/facts/embedded_files.h"

namespace gpulab::report {
namespace {

constexpr std::size_t proseWidth = 88;

std::string_view embedded(const std::string& path) {
  const auto found = embeddedFiles().find(path);
  return found == embeddedFiles().end() ? "" : found->second;
}

char markOf(std::string_view diffLine) { return diffLine.empty() ? ' ' : diffLine[0]; }
std::string_view codeOf(std::string_view diffLine) { return diffLine.substr(diffLine.empty() ? 0 : 1); }

std::string programWithout(char mark, std::string_view diff) {
  std::string program;
  for (const std::string_view line : splitLines(diff)) {
    if (markOf(line) != mark) program += fmt::format("{}\n", codeOf(line));
  }
  return program;
}

std::string exampleText(const Topic& topic) {
  std::string text;
  const std::string program = topic.faultyProgram();
  for (const std::string_view line : splitLines(program)) text += line.empty() ? "\n" : fmt::format("    {}\n", line);
  return text;
}

// The changed lines, each with one line around it.
std::string fixText(const Topic& topic, const Palette& palette) {
  const std::vector<std::string_view> lines = splitLines(topic.diff);
  const auto changed = [&](std::size_t i) { return i < lines.size() && markOf(lines[i]) != ' '; };
  std::string text;
  bool skipped = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const bool nearChange = changed(i + 1) || (i > 0 && changed(i - 1));
    if (!changed(i) && (!nearChange || lines[i].empty())) {
      skipped = !text.empty();
      continue;
    }
    if (skipped) text += "    ...\n";
    skipped = false;
    const std::string line = fmt::format("  {} {}", markOf(lines[i]), codeOf(lines[i]));
    if (!changed(i)) text += line;
    if (markOf(lines[i]) == '-') text += palette.error(line);
    if (markOf(lines[i]) == '+') text += palette.good(line);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string Topic::faultyProgram() const { return programWithout('+', diff); }
std::string Topic::fixedProgram() const { return programWithout('-', diff); }

std::optional<Topic> findTopic(std::string_view name, std::string_view language) {
  std::string_view text = embedded(fmt::format("topics/{}/{}.md", language, name));
  if (text.empty()) text = embedded(fmt::format("topics/en/{}.md", name));
  if (text.empty()) return std::nullopt;

  Topic topic{std::string(name), "", {}, std::string(embedded(fmt::format("examples/{}.diff", name)))};
  bool inParagraph = false;
  for (const std::string_view line : splitLines(text)) {
    if (line.starts_with("# ")) {
      topic.summary = line.substr(2);
    } else if (!line.empty()) {
      if (!inParagraph) topic.paragraphs.emplace_back();
      topic.paragraphs.back() += fmt::format("{}{}", inParagraph ? " " : "", line);
    }
    inParagraph = !line.empty() && !topic.paragraphs.empty();
  }
  return topic;
}

std::vector<Topic> allTopics(std::string_view language) {
  constexpr std::string_view folder = "topics/en/";
  std::vector<Topic> topics;
  for (const auto& [path, text] : embeddedFiles()) {
    if (!path.starts_with(folder)) continue;
    const std::string_view name = path.substr(folder.size(), path.rfind('.') - folder.size());
    if (std::optional<Topic> topic = findTopic(name, language)) topics.push_back(std::move(*topic));
  }
  return topics;
}

std::optional<std::string> nearestTopic(std::string_view name) {
  std::vector<std::string> names;
  for (const Topic& topic : allTopics()) names.push_back(topic.name);
  return closestName(std::string(name), names);
}

std::string topicText(const Topic& topic, const Palette& palette) {
  std::string text = palette.strong(tr("{}: {}", topic.name, topic.summary)) + '\n';
  for (const std::string& paragraph : topic.paragraphs) {
    text += '\n';
    if (paragraph == "{example}") {
      text += exampleText(topic);
    } else if (paragraph == "{fix}") {
      text += fixText(topic, palette);
    } else {
      for (const std::string& line : wrapped(paragraph, proseWidth)) text += line + '\n';
    }
  }
  return text;
}

std::string topicListText(const std::vector<Topic>& topics, const Palette& palette) {
  std::size_t width = 0;
  for (const Topic& topic : topics) width = std::max(width, topic.name.size());
  std::string text;
  for (const Topic& topic : topics) {
    text += fmt::format("  {}  {}\n", palette.strong(fmt::format("{:{}}", topic.name, width)), topic.summary);
  }
  return text;
}

}  // namespace gpulab::report
