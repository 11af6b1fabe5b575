#include <fmt/core.h>

#include <memory>

#include "cli/commands.h"
#include "course/error.h"
#include "report/explain.h"
#include "report/unicode.h"

namespace gpulab::cli {
namespace {

struct ExplainArguments {
  std::string kind;
  std::string program;  // "faulty" or "fixed", to print that alone.
};

report::Topic topicNamed(const std::string& name) {
  if (std::optional<report::Topic> topic = report::findTopic(name)) return *topic;
  const std::optional<std::string> nearest = report::nearestTopic(name);
  throw course::Error(
      fmt::format("there is no kind of finding called `{}`; {}", report::printable(name),
                  nearest ? fmt::format("did you mean `{}`?", *nearest) : "`gpulab explain` lists them"));
}

int explain(const ExplainArguments& given) {
  const report::Palette palette = report::Palette::of(stdout);
  if (given.kind.empty()) {
    if (!given.program.empty()) throw course::Error("--program needs a kind of finding; `gpulab explain` lists them");
    fmt::print("The kinds of finding. `gpulab explain KIND` shows an example and its fix.\n\n{}",
               report::topicListText(report::allTopics(), palette));
    return 0;
  }
  const report::Topic topic = topicNamed(given.kind);
  if (given.program.empty()) {
    fmt::print(
        "{}\nTo try it:\n    gpulab explain {} --program faulty > example.cu\n"
        "    gpulab run --backend sim example.cu\n",
        report::topicText(topic, palette), topic.name);
  } else {
    fmt::print("{}", given.program == "fixed" ? topic.fixedProgram() : topic.faultyProgram());
  }
  return 0;
}

}  // namespace

void addExplainCommand(Command& gpulab) {
  auto given = std::make_shared<ExplainArguments>();
  Command command = gpulab.subcommand("explain", "Explain a kind of finding, with an example and its fix");
  command.optionalArgument("KIND", given->kind, "Such as race (default: list them all)");
  command.choice(
      "--program", {"faulty", "fixed"}, [given](const std::string& which) { given->program = which; },
      "Print only the example's program, to run it");
  command.action([given] { return explain(*given); });
}

}  // namespace gpulab::cli
