#include "base/system/error.h"
#include "cli/commands/commands.h"
#include "cli/debug_adapter.h"
#include "cli/debug_terminal.h"
#include "cli/options.h"
#include "course/workspace/workspace.h"

namespace gpulab::cli {
namespace {

void resolve(course::DebugRequest& request, const std::string& lab) {
  std::vector<std::string>& files = request.program.files;
  if (lab.empty() && files.empty()) throw Error(tr("give a source file, or a lab"));
  if (lab.empty()) return;
  if (files.size() > 1) throw Error(tr("a lab is debugged with one file"));
  request.lab = course::openLabHere(lab);
  LabArguments arguments;
  arguments.file = files.empty() ? "" : files[0];
  files = {arguments.fileFor(*request.lab)};
}

int debug(course::DebugRequest request, bool isAdapter) {
  if (isAdapter) return serveDebugAdapter(request, resolve);
  std::vector<std::string>& files = request.program.files;
  std::string lab;
  if (!files.empty() && (namesLab(files[0]) || is_directory(Path(files[0])))) {
    lab = files[0];
    files.erase(files.begin());
  }
  resolve(request, lab);
  return debugInTerminal(request);
}

}  // namespace

void addDebugCommand(Command& gpulab) {
  auto request = std::make_shared<course::DebugRequest>();
  auto isAdapter = std::make_shared<bool>();
  Command command = gpulab.subcommand("debug", tr("Step through the kernels of a program or a lab, in the simulator"));
  command.optionalArguments("FILE", request->program.files,
                            tr("The source files; or a lab, and optionally a file for it"));
  addProgramOptions(command, request->program, request->target);
  addTargetOptions(command, request->target);
  addSeedOption(command, request->check);
  addCaseOptions(command, request->check);
  command.flag("--dap", *isAdapter, tr("Speak the Debug Adapter Protocol, for an editor"));
  command.action([request, isAdapter, &words = command.programArguments()] {
    request->program.arguments = words;
    return debug(*request, *isAdapter);
  });
}

}  // namespace gpulab::cli
