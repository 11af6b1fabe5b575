#include "cli/debug_adapter.h"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/system/error.h"
#include "report/text/finding_text.h"

namespace gpulab::cli {
namespace {

namespace debugging = report::debugging;
using debugging::Inspect;
using debugging::Motion;
using nlohmann::json;

// A thread's id is its index in the block plus 1. These two stand for threads that have no variables.
constexpr int hostThreadId = 2000, finishedRacerId = 2001;
constexpr std::uint64_t mostPartsAtOnce = 4096;

// The client may be waited for with poll(), so nothing is read ahead.
std::optional<json> readMessage() {
  const auto readExactly = [](std::string& text, std::size_t count) {
    const std::size_t start = text.size();
    text.resize(start + count);
    for (ssize_t got = 0; count > 0; count -= got) {
      got = read(STDIN_FILENO, &text[text.size() - count], count);
      if (got <= 0) return false;
    }
    return true;
  };
  constexpr std::string_view lengthField = "Content-Length:";
  constexpr std::size_t mostHeaderBytes = 1 << 10, mostBodyBytes = 1 << 24;
  std::string header, body;
  while (!header.ends_with("\r\n\r\n") && header.size() < mostHeaderBytes) {
    if (!readExactly(header, 1)) return std::nullopt;
  }
  const std::size_t field = header.find(lengthField);
  const std::size_t bytes =
      field != std::string::npos ? std::strtoull(&header[field + lengthField.size()], nullptr, 10) : 0;
  if (bytes <= mostBodyBytes && !readExactly(body, bytes)) return std::nullopt;
  json message = json::parse(body, nullptr, false);
  if (!message.is_object())
    throw Error(tr("--dap is for an editor, and this is not a message of the Debug Adapter Protocol"));
  return message;
}

json sourceOf(const std::string& file) {
  return {{"name", Path(file).filename()}, {"path", std::filesystem::absolute(file)}};
}

class Adapter {
 public:
  Adapter(course::DebugRequest defaults, DebugResolver resolve)
      : defaults_(std::move(defaults)), resolve_(std::move(resolve)) {}

  void serve() {
    while (!hasDisconnected_) {
      if (session_ && session_->isRunning()) {
        session_->wait(STDIN_FILENO);
        if (!session_->isRunning()) announceStop();
      }
      const std::optional<json> request = readMessage();
      if (!request) return;
      answer(*request);
    }
  }

 private:
  void send(json message) {
    message["seq"] = ++sequence_;
    const std::string body = message.dump(-1, ' ', false, json::error_handler_t::replace);
    fmt::print("Content-Length: {}\r\n\r\n{}", body.size(), body);
    std::fflush(stdout);
  }
  void sendEvent(const std::string& name, json body = json::object()) {
    send({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
  }
  void sendOutput(const std::string& text, const char* category) {
    if (!text.empty()) sendEvent("output", {{"category", category}, {"output", text}});
  }

  void answer(const json& request) {
    const std::string command = request.value("command", "");
    json response = {
        {"type", "response"}, {"request_seq", request.value("seq", 0)}, {"command", command}, {"success", true}};
    try {
      response["body"] = bodyFor(command, request.value("arguments", json::object()));
    } catch (const std::exception& error) {
      response.update({{"success", false}, {"message", error.what()}});
      if (command == "launch") sendOutput(error.what() + std::string("\n"), "stderr");
    }
    send(response);
    if (command == "initialize") sendEvent("initialized");
    if (command == "terminate") sendEvent("terminated");
    if ((command == "launch" || command == "configurationDone") && session_ && isConfigured_)
      session_->start(stopsOnEntry_);
  }

  json bodyFor(const std::string& command, const json& arguments) {
    static const std::map<std::string, Motion> motions = {{"continue", Motion::proceed},
                                                          {"next", Motion::stepOver},
                                                          {"stepIn", Motion::stepIn},
                                                          {"stepOut", Motion::stepOut},
                                                          {"stepBack", Motion::reverseStepOver},
                                                          {"reverseContinue", Motion::reverseProceed}};
    if (command == "initialize") {
      return {{"supportsConfigurationDoneRequest", true},
              {"supportsConditionalBreakpoints", true},
              {"supportsFunctionBreakpoints", true},
              {"supportsDataBreakpoints", true},
              {"supportsStepBack", true},
              {"supportsEvaluateForHovers", true},
              {"supportsExceptionInfoRequest", true},
              {"supportsTerminateRequest", true}};
    }
    if (command.starts_with("set") && command.ends_with("Breakpoints")) return setBreakpoints(command, arguments);
    if (command == "threads") return {{"threads", threads()}};
    if (command == "stackTrace") return stackTrace(arguments);
    if (command == "scopes") return scopes(arguments);
    if (command == "variables") return variables(arguments);
    if (command == "evaluate") return evaluate(arguments);
    if (command == "dataBreakpointInfo") return dataBreakpointInfo(arguments);
    if (command == "exceptionInfo") return exceptionInfo();
    if (motions.contains(command)) {
      const int id = arguments.value("threadId", 0);
      session().resume(motions.at(command),
                       id > 0 && id < hostThreadId ? debugging::Focus{id - 1U, 0} : session().focus);
      return {{"allThreadsContinued", true}};
    }
    if (command == "launch") {
      launch(arguments);
    } else if (command == "configurationDone") {
      isConfigured_ = true;
    } else if (command == "pause") {
      session().pause();
    } else if (command == "disconnect" || command == "terminate") {
      session_.reset();
      hasDisconnected_ = command == "disconnect";
    } else {
      throw Error(tr("the debugger does not have the request `{}`", command));
    }
    return json::object();
  }

  course::DebugSession& session() {
    if (!session_) throw Error(tr("no program has been launched"));
    return *session_;
  }

  void launch(const json& arguments) {
    if (arguments.contains("cwd")) std::filesystem::current_path(arguments["cwd"].get<std::string>());
    course::DebugRequest request = defaults_;
    for (const char* key : {"program", "file"}) {
      if (arguments.contains(key)) request.program.files = {arguments[key].get<std::string>()};
    }
    request.program.arguments = arguments.value("args", std::vector<std::string>());
    if (arguments.contains("case"))
      request.check.onlyCase =
          arguments["case"].is_string() ? arguments["case"].get<std::string>() : arguments["case"].dump();
    if (arguments.contains("warpSize")) request.target.warpSize = arguments["warpSize"].get<int>();
    request.check.smallInputs = arguments.value("small", false);
    resolve_(request, arguments.value("lab", ""));
    stopsOnEntry_ = arguments.value("stopOnEntry", false);
    const auto onOutput = [this](const std::string& text, bool isError) {
      sendOutput(text, isError ? "stderr" : "stdout");
    };
    const auto onChange = [this](const debugging::Breakpoint& breakpoint, const std::string& problem) {
      sendEvent("breakpoint", {{"reason", "changed"}, {"breakpoint", describe(breakpoint, problem)}});
    };
    session_.emplace(request, course::DebugSession::Listener{onOutput, onChange});
    for (const debugging::Breakpoint& early : earlyBreakpoints_) session_->add(early);
  }

  static json describe(const debugging::Breakpoint& breakpoint, const std::string& problem) {
    json described = {{"id", breakpoint.id}, {"verified", problem.empty()}};
    if (breakpoint.line != 0) described["line"] = breakpoint.line;
    if (!problem.empty()) described["message"] = problem;
    return described;
  }

  // Each request replaces the breakpoints of its kind, or of its file. They may come before the launch.
  json setBreakpoints(const std::string& command, const json& arguments) {
    json results = json::array();
    if (command == "setExceptionBreakpoints") return {{"breakpoints", results}};
    const std::string file = arguments.value("source", json::object()).value("path", "");
    const auto isReplaced = [&](const debugging::Breakpoint& old) {
      return command == "setBreakpoints"       ? old.file == file
             : command == "setDataBreakpoints" ? !old.watched.empty()
                                               : !old.function.empty();
    };
    const std::vector<debugging::Breakpoint> old = session_ ? session_->breakpoints() : earlyBreakpoints_;
    std::erase_if(earlyBreakpoints_, isReplaced);
    std::set<int> kept;
    for (const json& wanted : arguments.value("breakpoints", json::array())) {
      debugging::Breakpoint breakpoint{
          ++lastId_, file, wanted.value("line", 0), wanted.value("name", ""), "", wanted.value("condition", "")};
      try {
        if (command == "setDataBreakpoints") {
          breakpoint = watch(wanted, old);
        } else if (session_) {
          session_->add(breakpoint);
          breakpoint = session_->breakpoints().back();
        } else {
          earlyBreakpoints_.push_back(breakpoint);
        }
        kept.insert(breakpoint.id);
        results.push_back(describe(breakpoint, ""));
      } catch (const Error& error) {
        results.push_back(describe(breakpoint, error.what()));
      }
    }
    if (session_)
      session_->removeIf([&](const debugging::Breakpoint& one) { return isReplaced(one) && !kept.contains(one.id); });
    return {{"breakpoints", results}};
  }

  // A watch that the client names again keeps its address.
  debugging::Breakpoint watch(const json& wanted, const std::vector<debugging::Breakpoint>& old) {
    const std::size_t number = std::stoul(wanted.at("dataId").get<std::string>());
    auto& [target, id] = watchable_.at(number);
    if (std::ranges::count(old, id, &debugging::Breakpoint::id) == 0) {
      session().focus = target.focus;
      id = session().add({.id = lastId_, .watched = target.expression});
    }
    session().setCondition(id, wanted.value("condition", ""));
    return {.id = id};
  }

  json dataBreakpointInfo(const json& arguments) {
    Inspect target{Inspect::What::value, session().focus, arguments.value("name", "")};
    if (arguments.value("variablesReference", 0) != 0) {
      const Inspect parent = handles_.at(arguments["variablesReference"].get<std::size_t>() - 1);
      target.focus = parent.focus;
      if (parent.what == Inspect::What::parts) {
        const std::string whole = parent.expression.find_first_of(" *&@") == std::string::npos
                                      ? parent.expression
                                      : '(' + parent.expression + ')';
        target.expression = whole + (target.expression.starts_with('[') ? "" : ".") + target.expression;
      }
    }
    try {
      session().inspect({Inspect::What::value, target.focus, "&(" + target.expression + ")"});
    } catch (const Error& error) {
      return {{"dataId", nullptr}, {"description", error.what()}};
    }
    watchable_.emplace_back(target, 0);
    return {{"dataId", std::to_string(watchable_.size() - 1)},
            {"description", target.expression},
            {"accessTypes", {"write"}}};
  }

  void announceStop() {
    using Reason = debugging::Stop::Reason;
    handles_.clear();
    if (!session_->stop) {
      sendEvent("exited", {{"exitCode", session_->exitStatus.value_or(0)}});
      return sendEvent("terminated");
    }
    const debugging::Stop& stop = *session_->stop;
    const std::map<Reason, const char*> reasons = {
        {Reason::breakpoint, "breakpoint"},
        {Reason::watch, "data breakpoint"},
        {Reason::step, "step"},
        {Reason::pause, std::exchange(stopsOnEntry_, false) ? "entry" : "pause"},
        {Reason::finding, "exception"},
        {Reason::startOfLaunch, "entry"}};
    json body = {{"reason", reasons.at(stop.reason)},
                 {"threadId", stop.kernel.empty() ? hostThreadId : stop.thread + 1},
                 {"allThreadsStopped", true}};
    if (stop.breakpoint != 0) body["hitBreakpointIds"] = {stop.breakpoint};
    const std::string text = session_->finding ? session_->finding->message.text() : stop.text;
    if (!text.empty()) body.update({{"description", text}, {"text", text}});
    sendOutput(session_->finding ? report::findingText(*session_->finding, sources_, Palette())
               : text.empty()    ? ""
                                 : text + '\n',
               "console");
    sendEvent("stopped", body);
  }

  json exceptionInfo() {
    if (!session().stop || !session().finding) throw Error(tr("the program has not stopped at a finding"));
    const report::Finding& finding = *session_->finding;
    return {{"exceptionId", nameOf(finding.kind)},
            {"breakMode", "always"},
            {"description", finding.message.text() + '\n' + tr("help: {}", finding.help)}};
  }

  // Lanes that are together appear as one thread: the one that has stopped, or else their first.
  json threads() {
    json list = json::array();
    if (!session_ || !session_->stop || session_->stop->kernel.empty())
      return {{{"id", hostThreadId}, {"name", tr("host")}}};
    const debugging::Stop& stop = *session_->stop;
    std::set<std::uint32_t> shown = {stop.thread};
    const bool hasLiveRacer =
        stop.otherThread && stop.otherBlock == stop.block && course::groupOf(stop, *stop.otherThread) != nullptr;
    if (hasLiveRacer) shown.insert(*stop.otherThread);
    for (const debugging::LaneGroup& group : stop.groups) {
      if (std::ranges::none_of(shown, [&](std::uint32_t thread) { return course::groupOf(stop, thread) == &group; }))
        shown.insert(group.warp * stop.warpSize + std::countr_zero(group.lanes));
    }
    for (const std::uint32_t thread : shown) {
      const debugging::LaneGroup* group = course::groupOf(stop, thread);
      list.push_back({{"id", thread + 1},
                      {"name", tr("thread {} of block {}; warp {}, lanes {}", course::threadText(stop, thread),
                                  course::coordinatesText(stop.block, stop.grid), thread / stop.warpSize,
                                  course::lanesText(group != nullptr ? group->lanes : 0))}});
    }
    if (stop.otherThread && !hasLiveRacer) {
      list.push_back({{"id", finishedRacerId},
                      {"name", tr("thread {} of block {}, which has ended", course::threadText(stop, *stop.otherThread),
                                  course::coordinatesText(stop.otherBlock, stop.grid))}});
    }
    return list;
  }

  std::size_t handleFor(Inspect request) {
    handles_.push_back(std::move(request));
    return handles_.size();
  }

  json stackTrace(const json& arguments) {
    const std::uint32_t id = arguments.at("threadId");
    json frames = json::array();
    const auto add = [&](const debugging::Item& frame, const debugging::Focus& focus) {
      frames.push_back({{"id", handleFor({Inspect::What::frames, focus})},
                        {"name", frame.name},
                        {"source", sourceOf(frame.file)},
                        {"line", frame.line},
                        {"column", 1}});
    };
    if (id < hostThreadId) {
      for (const debugging::Item& frame : session().inspect({Inspect::What::frames, {id - 1, 0}}))
        add(frame, {id - 1, static_cast<std::uint32_t>(frames.size())});
    }
    if (frames.empty() && session().stop && session().finding && !session().finding->locations.empty()) {
      const report::Location& place = session_->finding->locations[0];
      add({.name = id == hostThreadId ? tr("host") : session_->stop->kernel, .file = place.file, .line = place.line},
          {hostThreadId, 0});
    }
    const std::size_t total = frames.size();
    frames.erase(frames.begin(), frames.begin() + std::min(arguments.value("startFrame", 0), static_cast<int>(total)));
    return {{"stackFrames", frames}, {"totalFrames", total}};
  }

  json scopes(const json& arguments) {
    const debugging::Focus focus = handles_.at(arguments.at("frameId").get<std::size_t>() - 1).focus;
    if (focus.thread == hostThreadId) return {{"scopes", json::array()}};
    const auto scope = [&](const std::string& name, Inspect::What what) {
      return json{{"name", name}, {"variablesReference", handleFor({what, focus})}, {"expensive", false}};
    };
    return {
        {"scopes",
         {scope(tr("Locals"), Inspect::What::locals), scope(tr("Shared and global"), Inspect::What::sharedAndGlobal),
          scope(tr("All lanes"), Inspect::What::lanes)}}};
  }

  json variableOf(const debugging::Item& item, const debugging::Focus& focus) {
    const bool hasParts = item.elements + item.members != 0;
    json variable = {{"name", item.name},
                     {"value", item.value},
                     {"type", item.type},
                     {"evaluateName", item.expression},
                     {"variablesReference", hasParts ? handleFor({Inspect::What::parts, focus, item.expression}) : 0}};
    if (item.elements != 0) variable["indexedVariables"] = item.elements;
    return variable;
  }

  json variableAcrossLanes(const std::string& expression, const debugging::Focus& focus) {
    const Inspect request{Inspect::What::lanes, focus, expression};
    std::string values;
    for (const debugging::Item& lane : session().inspect(request)) values += (values.empty() ? "" : ", ") + lane.value;
    return {{"name", expression}, {"value", values}, {"variablesReference", handleFor(request)}};
  }

  json variables(const json& arguments) {
    Inspect request = handles_.at(arguments.at("variablesReference").get<std::size_t>() - 1);
    json list = json::array();
    if (request.what == Inspect::What::lanes && request.expression.empty()) {
      for (const debugging::Item& local : session().inspect({Inspect::What::locals, request.focus})) {
        if (local.elements + local.members == 0) list.push_back(variableAcrossLanes(local.name, request.focus));
      }
      return {{"variables", list}};
    }
    request.first = arguments.value("start", 0);
    request.count = arguments.value("count", 0);
    if (request.count == 0) request.count = arguments.value("filter", "") == "named" ? 0 : mostPartsAtOnce;
    for (debugging::Item item : session().inspect(request)) {
      if (request.what == Inspect::What::lanes) item = {tr("thread {}", item.name), item.value, item.type};
      list.push_back(variableOf(item, request.focus));
    }
    return {{"variables", list}};
  }

  json evaluate(const json& arguments) {
    constexpr std::string_view acrossLanes = "lanes ";
    const std::string expression = arguments.at("expression");
    const debugging::Focus focus = arguments.contains("frameId")
                                       ? handles_.at(arguments["frameId"].get<std::size_t>() - 1).focus
                                       : session().focus;
    json result = expression.starts_with(acrossLanes)
                      ? variableAcrossLanes(expression.substr(acrossLanes.size()), focus)
                      : variableOf(session().inspect({Inspect::What::value, focus, expression}).at(0), focus);
    result["result"] = result["value"];
    return result;
  }

  course::DebugRequest defaults_;
  DebugResolver resolve_;
  std::optional<course::DebugSession> session_;
  std::vector<debugging::Breakpoint> earlyBreakpoints_;
  std::vector<Inspect> handles_;                    // For frames and variables, until the next stop.
  std::vector<std::pair<Inspect, int>> watchable_;  // Each with the id of its watch, or 0.
  report::SourceFiles sources_;
  int sequence_ = 0, lastId_ = 0;
  bool isConfigured_ = false, stopsOnEntry_ = false, hasDisconnected_ = false;
};

}  // namespace

int serveDebugAdapter(const course::DebugRequest& defaults, const DebugResolver& resolve) {
  Adapter(defaults, resolve).serve();
  return 0;
}

}  // namespace gpulab::cli
