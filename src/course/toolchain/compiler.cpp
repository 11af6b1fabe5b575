#include "course/toolchain/compiler.h"

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/system/installation.h"
#include "course/toolchain/source_text.h"

namespace gpulab::course {

using report::CompileStatus;

template <class Request>
CompileStatus Compiler::run(const Request& request) {
  // A compiler that is killed leaves its temporary files, so keep them where they will be removed.
  CompilerSetting setting{backendFolder(target_.backend) / "compile", {{"TMPDIR", scratch_.path()}}, scratch_.path()};
  if (!target_.isSimulator()) setting.environment["GPULAB_ARCHITECTURES"] = target_.architecture;
  std::vector<std::string> command = toArguments(request);
  command.insert(command.begin(), setting.program);

  Finished finished =
      confinement_ ? confinement_->runCompiler(setting, request) : runProcess({command, setting.environment});
  const std::string said = finished.output + finished.errors;
  const auto status = static_cast<CompileStatus>(finished.exit->status);
  if (status == CompileStatus::unsupported && target_.isSimulator()) return status;
  if (finished.exit->signal != 0 || status > CompileStatus::sourceAtFault) {
    throw Error(tr("the {} compiler {}:\n{}", target_.backend, finished.exit->describe(), said));
  }
  messages_ += said;
  return status;
}

std::optional<Path> Compiler::compile(report::ObjectRequest request) {
  const Path source = request.source;
  const std::string text = readFile(source);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    messages_ += phrase("{}: error: compilers cannot read UTF-16; save the file as UTF-8\n", source.string());
    return std::nullopt;
  }
  if (std::optional<std::string> converted = withoutGbkBackslashes(source, text)) {
    request.source = scratch_.newPath("converted" + source.extension().string());
    request.includeFolders.insert(request.includeFolders.begin(), absolute(source).parent_path());
    writeFile(request.source, *converted);
  }
  request.object = scratch_.newPath("object.o");
  if (target_.isSimulator()) {
    request.imageFile = imageOf(request.object);
    request.resultFile = scratch_.newPath("unsupported.jsonl");
  } else {
    request.counters = request.ptxas = false;
  }

  const CompileStatus status = run(request);
  if (status == CompileStatus::done) return request.object;
  if (status == CompileStatus::unsupported) unsupported_.read(request.resultFile);
  messages_ += fullWidthMessages(source, text);  // Put these last, where the student will see them.
  return std::nullopt;
}

std::optional<Path> Compiler::link(const std::vector<Path>& objects, const std::vector<std::string>& flags) {
  const report::LinkRequest request{scratch_.newPath("program"), objects, flags};
  return run(request) == CompileStatus::done ? std::optional(request.program) : std::nullopt;
}

std::optional<Path> Compiler::linkWorker(const std::vector<Path>& objects, std::vector<std::string> flags) {
  flags.insert(flags.end(), {"-Xlinker", "--wrap=main"});  // See harness/worker/serve.h.
  return link(objects, flags);
}

}  // namespace gpulab::course
