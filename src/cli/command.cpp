#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "language/language.h"

namespace gpulab::cli {

Command Command::subcommand(const std::string& name, const std::string& summary) {
  Command command(*app_.add_subcommand(name, summary), chosenAction_, programArguments_);
  command.choice("--lang", {"en", "zh"}, setLanguage, tr("Language (default: the locale's)"));
  return command;
}

void Command::hide() { app_.group(""); }

void Command::argument(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help)->type_name("")->required();
}

void Command::optionalArgument(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help)->type_name("");
}

void Command::arguments(const std::string& name, std::vector<std::string>& values, const std::string& help) {
  app_.add_option(name, values, help)->type_name("")->required();
}

void Command::flag(const std::string& name, bool& value, const std::string& help) { app_.add_flag(name, value, help); }

void Command::option(const std::string& name, const std::string& valueName, std::string& value,
                     const std::string& help) {
  app_.add_option(name, value, help)->type_name(valueName);
}

void Command::repeatedOption(const std::string& name, const std::string& valueName, std::vector<std::string>& values,
                             const std::string& help) {
  app_.add_option(name, values, help)->type_name(valueName)->allow_extra_args(false);
}

void Command::choice(const std::string& name, const std::vector<std::string>& choices,
                     const std::function<void(const std::string&)>& take, const std::string& help) {
  std::string listed = CLI::detail::join(choices, "|");
  auto parse = [=](const std::string& text) {
    if (std::ranges::count(choices, text) == 0) throw CLI::ValidationError(name, "`" + text + "` is not " + listed);
    take(text);
  };
  app_.add_option_function<std::string>(name, parse, help)->type_name(listed);
}

void Command::number(const std::string& name, double least, double most, const std::function<void(double)>& take,
                     const std::string& help) {
  auto parse = [=](const std::string& text) {
    char* end = nullptr;
    double value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !(value >= least && value <= most)) {
      std::ostringstream message;
      message << '`' << text << "` is not a number from " << least << " to " << most;
      throw CLI::ValidationError(name, message.str());
    }
    take(value);
  };
  app_.add_option_function<std::string>(name, parse, help)->type_name("N");
}

void Command::action(std::function<int()> run) {
  app_.callback([&chosen = chosenAction_, run = std::move(run)] { chosen = run; });
}

int dispatch(std::vector<std::string> words, const std::function<void(Command&)>& define) {
  std::vector<std::string> programArguments;
  if (auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    programArguments.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  CLI::App app("A GPU programming course that needs no GPU.", "gpulab");
  app.set_version_flag("--version", "gpulab " GPULAB_VERSION);
  app.require_subcommand(0, 1);
  std::function<int()> action;
  Command root(app, action, programArguments);
  define(root);
  try {
    std::ranges::reverse(words);  // As CLI11 takes them.
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (action) return action();
  std::cerr << app.help();
  return 2;
}

}  // namespace gpulab::cli
