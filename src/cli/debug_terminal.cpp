#include "cli/debug_terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <regex>

#include "base/system/error.h"
#include "base/text/encoding.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "report/text/finding_text.h"

namespace gpulab::cli {
namespace {

namespace debugging = report::debugging;
using debugging::Inspect;
using debugging::Motion;

const std::map<std::string, std::string> shortCommands = {{"b", "break"},
                                                          {"br", "break"},
                                                          {"r", "run"},
                                                          {"c", "continue"},
                                                          {"cont", "continue"},
                                                          {"n", "next"},
                                                          {"s", "step"},
                                                          {"fin", "finish"},
                                                          {"p", "print"},
                                                          {"bt", "backtrace"},
                                                          {"where", "backtrace"},
                                                          {"f", "frame"},
                                                          {"l", "list"},
                                                          {"i", "info"},
                                                          {"d", "delete"},
                                                          {"t", "thread"},
                                                          {"rc", "reverse-continue"},
                                                          {"rn", "reverse-next"},
                                                          {"rs", "reverse-step"},
                                                          {"h", "help"},
                                                          {"q", "quit"},
                                                          {"exit", "quit"},
                                                          {"ptype", "whatis"}};

const std::map<std::string, Motion> motions = {{"continue", Motion::proceed},
                                               {"step", Motion::stepIn},
                                               {"next", Motion::stepOver},
                                               {"finish", Motion::stepOut},
                                               {"reverse-continue", Motion::reverseProceed},
                                               {"reverse-step", Motion::reverseStepIn},
                                               {"reverse-next", Motion::reverseStepOver},
                                               {"other", Motion::toOtherAccess}};

std::string helpText() {
  return tr(
      "break PLACE [block B] [thread T] [if CONDITION]   stop at a LINE, FILE:LINE or FUNCTION\n"
      "watch ELEMENT [if CONDITION]                      stop when a thread writes it\n"
      "delete [N], condition N CONDITION                 remove or change a breakpoint\n"
      "run, start                                        run from the beginning; start stops in the first kernel\n"
      "continue, step, next, finish                      go on; the last three move one warp\n"
      "reverse-continue, reverse-step, reverse-next      go back within this launch\n"
      "other                                             at a race, go back to the other thread's access\n"
      "print EXPRESSION, whatis EXPRESSION               its value or type; a[8]@4 is four elements\n"
      "lanes EXPRESSION                                  its value in each lane of the warp\n"
      "thread T, frame N, up, down                       choose a thread of this block, or one of its calls\n"
      "backtrace, list                                   the calls in progress, and the source\n"
      "info locals, info shared, info threads, info breakpoints\n"
      "quit\n");
}

debugging::Coordinates numbersIn(const std::string& text) {
  static const std::regex number(R"(\d{1,9})");
  debugging::Coordinates numbers;
  for (std::sregex_iterator found(text.begin(), text.end(), number); found != std::sregex_iterator(); ++found)
    numbers.push_back(std::stoul(found->str()));
  return numbers;
}

std::uint32_t numberIn(const std::string& text) {
  const debugging::Coordinates numbers = numbersIn(text);
  if (numbers.size() != 1) throw Error(tr("this command needs one number; `help` shows how to write it"));
  return numbers[0];
}

// Takes `block B`, `thread T` and `if CONDITION` off the end, and returns the rest.
std::string takeFilters(std::string text, debugging::Breakpoint& breakpoint) {
  static const std::regex condition(R"((?:^|\s)if\b\s*(.+)$)"),
      filter(R"((?:^|\s)(block|thread)\s*(\([\d,\s]+\)|[\d,]+))");
  std::smatch found;
  if (std::regex_search(text, found, condition)) {
    breakpoint.condition = found[1];
    text = found.prefix();
  }
  for (; std::regex_search(text, found, filter); text = found.prefix().str() + found.suffix().str())
    (found[1] == "block" ? breakpoint.block : breakpoint.thread) = numbersIn(found[2]);
  return std::string(trimmed(text));
}

std::string placeText(const debugging::Breakpoint& breakpoint) {
  if (!breakpoint.watched.empty() || !breakpoint.function.empty()) return breakpoint.watched + breakpoint.function;
  return report::displayPlace(breakpoint.file, breakpoint.line);
}

class Terminal {
 public:
  explicit Terminal(const course::DebugRequest& request)
      : session_(request,
                 {[](const std::string& text, bool isError) { fmt::print(isError ? stderr : stdout, "{}", text); },
                  [](const debugging::Breakpoint& breakpoint, const std::string& problem) {
                    fmt::print("{}\n", tr("breakpoint {}: {}", breakpoint.id,
                                          problem.empty() ? placeText(breakpoint) : problem));
                  }}) {}

  // Returns false for `quit`.
  bool obey(const std::string& line) {
    const std::size_t end = std::min(line.find_first_of(" \t"), line.size());
    std::string command = line.substr(0, end);
    const std::string rest(trimmed(line.substr(end)));
    if (shortCommands.contains(command)) command = shortCommands.at(command);
    if (command == "quit") return false;
    if (motions.contains(command)) {
      for (std::uint32_t count = rest.empty() ? 1 : numberIn(rest); count > 0 && move(motions.at(command));) --count;
    } else if (command == "run" || command == "start") {
      session_.start(command == "start");
      awaitStop();
    } else if (command == "break" || command == "tbreak" || command == "watch" || command == "delete" ||
               command == "condition") {
      changeBreakpoints(command, rest);
    } else if (command == "thread" || command == "frame" || command == "up" || command == "down") {
      changeFocus(command, rest);
    } else {
      show(command, rest);
    }
    return true;
  }

  [[nodiscard]] int exitStatus() const { return session_.exitStatus.value_or(0); }

 private:
  std::vector<debugging::Item> inspect(Inspect::What what, const std::string& expression = "") {
    return session_.inspect({what, session_.focus, expression});
  }

  // Returns whether it has stopped at the end of a step or at a breakpoint.
  bool move(Motion motion) {
    session_.resume(motion, session_.focus);
    awaitStop();
    return session_.stop && !session_.finding;
  }

  void printSource(const std::string& file, int first, int last, int marked) {
    for (int number = std::max(first, 1); number <= last; ++number) {
      if (const auto line = sources_.line(file, number))
        fmt::print("{} {:>4} | {}\n", number == marked ? '>' : ' ', number, *line);
    }
  }

  void printPlace() {
    const debugging::Stop& stop = *session_.stop;
    const std::vector<debugging::Item> frames = inspect(Inspect::What::frames);
    const debugging::LaneGroup* group = course::groupOf(stop, session_.focus.thread);
    if (frames.empty() || group == nullptr) return;
    const debugging::Item& frame = frames[session_.focus.frame];
    fmt::print("{}\n",
               tr("{} at {}, block {}, thread {}; warp {}, active lanes {}", frame.name,
                  report::displayPlace(frame.file, frame.line), course::coordinatesText(stop.block, stop.grid),
                  course::threadText(stop, session_.focus.thread), group->warp, course::lanesText(group->lanes)));
    printSource(frame.file, frame.line, frame.line, frame.line);
  }

  void awaitStop() {
    std::fflush(stdout);
    session_.wait();
    if (!session_.stop) return fmt::print("{}\n", tr("the program has ended with status {}", exitStatus()));
    const debugging::Stop& stop = *session_.stop;
    if (session_.finding) fmt::print("{}", report::findingText(*session_.finding, sources_, Palette::of(stdout)));
    if (stop.reason == debugging::Stop::Reason::startOfLaunch)
      fmt::print("{}\n", tr("this is the start of the launch"));
    if (stop.breakpoint != 0) {
      fmt::print("{}\n", stop.text.empty() ? tr("breakpoint {}", stop.breakpoint)
                                           : tr("breakpoint {}: {}", stop.breakpoint, stop.text));
      const int id = stop.breakpoint;
      if (temporary_.erase(id) != 0)
        session_.removeIf([&](const debugging::Breakpoint& other) { return other.id == id; });
    }
    if (!stop.kernel.empty()) printPlace();
    if (stop.otherThread)
      fmt::print("{}\n",
                 tr("`other` goes back to the access of thread {}", course::threadText(stop, *stop.otherThread)));
  }

  debugging::Breakpoint breakpointAt(const std::string& text) {
    static const std::regex line(R"((?:(.+):)?(\d{1,9}))"), function(R"([A-Za-z_][\w:<>, ]*)");
    debugging::Breakpoint breakpoint{.file = session_.mainFile};
    const std::string place = takeFilters(text, breakpoint);
    const bool isInKernel = session_.stop && !session_.stop->kernel.empty();
    const std::vector<debugging::Item> frames =
        isInKernel ? inspect(Inspect::What::frames) : std::vector<debugging::Item>();
    if (!frames.empty())
      std::tie(breakpoint.file, breakpoint.line) =
          std::tie(frames[session_.focus.frame].file, frames[session_.focus.frame].line);
    if (std::smatch found; std::regex_match(place, found, line)) {
      if (found[1].matched) breakpoint.file = found[1];
      breakpoint.line = std::stoi(found[2]);
    } else if (std::regex_match(place, function)) {
      breakpoint.function = place;
    } else if (!place.empty() || frames.empty()) {
      throw Error(tr("give a line or a function, as in `break 12` or `break add thread 5`"));
    }
    return breakpoint;
  }

  void changeBreakpoints(const std::string& command, const std::string& rest) {
    if (command == "delete") {
      const debugging::Coordinates ids = numbersIn(rest);
      for (const std::uint32_t id : ids) session_.setCondition(static_cast<int>(id), "");  // It must exist.
      return session_.removeIf(
          [&](const debugging::Breakpoint& one) { return rest.empty() || std::ranges::count(ids, one.id) != 0; });
    }
    if (command == "condition") {
      const std::size_t end = std::min(rest.find(' '), rest.size());
      return session_.setCondition(static_cast<int>(numberIn(rest.substr(0, end))),
                                   std::string(trimmed(rest.substr(end))));
    }
    debugging::Breakpoint breakpoint;
    if (command == "watch") {
      breakpoint.watched = takeFilters(rest, breakpoint);
      if (breakpoint.watched.empty()) throw Error(tr("give an element, as in `watch out[5]`"));
    } else {
      breakpoint = breakpointAt(rest);
    }
    const int id = session_.add(breakpoint);
    if (command == "tbreak") temporary_.insert(id);
    fmt::print("{}\n", tr("breakpoint {}: {}", id, placeText(session_.breakpoints().back())));
  }

  void changeFocus(const std::string& command, const std::string& rest) {
    inspect(Inspect::What::frames);  // It must have stopped in a kernel.
    debugging::Focus focus = session_.focus;
    if (command == "thread" && !rest.empty()) {
      debugging::Coordinates index = numbersIn(rest);
      const debugging::Coordinates& size = session_.stop->blockSize;
      const bool isInside = index.size() == 1 || (!index.empty() && index[0] < size[0] && index[1] < size[1]);
      index.resize(3);
      focus = {isInside ? index[0] + size[0] * (index[1] + size[1] * index[2]) : UINT32_MAX, 0};
    } else if (command == "up" || command == "down") {
      focus.frame += command == "up" ? 1 : -1;
    } else if (!rest.empty()) {
      focus.frame = numberIn(rest);
    }
    if (focus.frame >= session_.inspect({Inspect::What::frames, focus}).size()) {
      throw Error(command == "thread" ? tr("this block has no such thread, or it has ended; `info threads` lists them")
                                      : tr("there is no such frame; `backtrace` lists them"));
    }
    session_.focus = focus;
    printPlace();
  }

  void printLanes(const std::string& expression) {
    const std::vector<debugging::Item> lanes = inspect(Inspect::What::lanes, expression);
    const std::uint64_t active = course::groupOf(*session_.stop, session_.focus.thread)->lanes;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      fmt::print("{} {}\n", (active >> lane & 1) != 0 ? '*' : ' ',
                 tr("lane {:>2}, thread {}: {}", lane, lanes[lane].name, lanes[lane].value));
    }
  }

  void printThreads() {
    inspect(Inspect::What::frames);
    const debugging::Stop& stop = *session_.stop;
    for (const debugging::LaneGroup& group : stop.groups) {
      const std::string place = report::displayPlace(group.file, group.line), lanes = course::lanesText(group.lanes);
      fmt::print("{} {}\n", &group == course::groupOf(stop, session_.focus.thread) ? '*' : ' ',
                 group.isWaiting ? tr("warp {}, lanes {}: waiting at {}", group.warp, lanes, place)
                                 : tr("warp {}, lanes {}: at {}", group.warp, lanes, place));
    }
  }

  void printInfo(const std::string& topic) {
    const auto isMeant = [&](std::string_view word) { return !topic.empty() && word.starts_with(topic); };
    if (isMeant("breakpoints") || isMeant("watchpoints")) {
      for (const debugging::Breakpoint& one : session_.breakpoints())
        fmt::print("{}  {}{}\n", one.id, placeText(one), one.condition.empty() ? "" : " if " + one.condition);
    } else if (isMeant("locals") || isMeant("args") || isMeant("shared")) {
      for (const debugging::Item& item :
           inspect(isMeant("shared") ? Inspect::What::sharedAndGlobal : Inspect::What::locals))
        fmt::print("{} = ({}) {}\n", item.name, item.type, item.value);
    } else if (isMeant("threads") || isMeant("warps") || isMeant("lanes")) {
      printThreads();
    } else {
      throw Error(tr("`info` takes locals, shared, threads or breakpoints"));
    }
  }

  void show(const std::string& command, const std::string& rest) {
    constexpr int linesAround = 5;
    if (command == "print") {
      fmt::print("{} = {}\n", rest, inspect(Inspect::What::value, rest).at(0).value);
    } else if (command == "whatis") {
      fmt::print("{}\n", inspect(Inspect::What::value, rest).at(0).type);
    } else if (command == "lanes") {
      printLanes(rest);
    } else if (command == "info") {
      printInfo(rest);
    } else if (command == "backtrace") {
      int number = 0;
      for (const debugging::Item& frame : inspect(Inspect::What::frames))
        fmt::print("#{} {}  {}\n", number++, frame.name, report::displayPlace(frame.file, frame.line));
    } else if (command == "list") {
      const debugging::Breakpoint place = breakpointAt(rest.empty() && !session_.stop ? "1" : rest);
      printSource(place.file, place.line - linesAround, place.line + linesAround,
                  rest.empty() && session_.stop ? place.line : 0);
    } else if (command == "help") {
      fmt::print("{}", helpText());
    } else {
      throw Error(tr("there is no command `{}`; `help` lists them", command));
    }
  }

  course::DebugSession session_;
  report::SourceFiles sources_;
  std::set<int> temporary_;
};

}  // namespace

int debugInTerminal(const course::DebugRequest& request) {
  Terminal terminal(request);
  const bool isTyped = isatty(STDIN_FILENO) != 0;
  if (isTyped)
    fmt::print("{}\n", tr("Type `start` to stop in the first kernel, `run` to stop at the first finding, or `help`."));
  std::string last;
  for (std::string line; true;) {
    if (isTyped) fmt::print("(gpulab) ");
    std::fflush(stdout);
    if (!std::getline(std::cin, line)) break;
    line = decodeSource(line);  // The commands may come from a file, as Notepad saves it.
    std::erase(line, '\r');
    // As in gdb, an empty line that is typed repeats the last command.
    if (!trimmed(line).empty() || !isTyped) last = trimmed(line);
    try {
      if (!last.empty() && !last.starts_with('#') && !terminal.obey(last)) break;
    } catch (const Error& error) {
      fmt::print("{}\n", error.what());
    }
  }
  return terminal.exitStatus();
}

}  // namespace gpulab::cli
