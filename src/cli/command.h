// A thin interface to CLI11 for the subcommands. CLI11 is slow to compile, so only command.cpp includes it.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace gpulab::cli {

// The variables that it fills must live until the action has run.
class Command {
 public:
  Command(CLI::App& app, std::function<int()>& chosenAction, std::vector<std::string>& words,
          const std::vector<std::string>& programArguments)
      : app_(app), chosenAction_(chosenAction), words_(words), programArguments_(programArguments) {}

  Command subcommand(const std::string& name, const std::string& summary);

  // Leaves it out of the help: gpulab runs it, and people do not.
  void hide();

  void argument(const std::string& name, std::string& value, const std::string& help);
  void optionalArgument(const std::string& name, std::string& value, const std::string& help);
  void arguments(const std::string& name, std::vector<std::string>& values, const std::string& help);
  void optionalArguments(const std::string& name, std::vector<std::string>& values, const std::string& help);

  void flag(const std::string& name, bool& value, const std::string& help);
  void option(const std::string& name, const std::string& valueName, std::string& value, const std::string& help);
  void repeatedOption(const std::string& name, const std::string& valueName, std::vector<std::string>& values,
                      const std::string& help);
  void choice(const std::string& name, const std::vector<std::string>& choices,
              const std::function<void(const std::string&)>& take, const std::string& help);
  void number(const std::string& name, double least, double most, const std::function<void(double)>& take,
              const std::string& help);

  // If this is the command given, `take` may remove words that the parser would misread, such as `-arch=sm_80`.
  void foreignOptions(const std::function<void(std::vector<std::string>&)>& take, const std::string& help);

  // What follows `--`, for the commands that run a program.
  const std::vector<std::string>& programArguments() const { return programArguments_; }

  // Runs if this is the command given, and returns the exit status.
  void action(std::function<int()> run);

 private:
  CLI::App& app_;
  std::function<int()>& chosenAction_;
  std::vector<std::string>& words_;
  const std::vector<std::string>& programArguments_;
};

// Returns the values that shell completion offers for an argument such as LAB. It is empty for files and numbers.
std::vector<std::string> valuesToOffer(const std::string& valueName);

// Parses the words after the program's name, and runs the command that they choose among those that `define` adds.
int dispatch(std::vector<std::string> words, const std::function<void(Command&)>& define);

}  // namespace gpulab::cli
