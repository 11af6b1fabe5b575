// What a submission cannot reach. ctest runs these in each mode of the sandbox.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/system/installation.h"
#include "base/text/wording.h"
#include "classroom.h"
#include "course/toolchain/lab_binaries.h"
#include "sandbox/sandbox.h"

namespace {

namespace fs = std::filesystem;

template <typename Address>
Descriptor listenAt(Address& address, int family) {
  Descriptor listener(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  socklen_t size = sizeof address;
  REQUIRE(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(listen(listener.get(), 4) == 0);
  getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return listener;
}

// What intruder.h printed.
std::string intrudeInto(Classroom& room) {
  ScratchFolder readable;
  permissions(readable.path(), fs::perms{0755});
  makeFolder(readable.path() / "grades");
  for (const char* name : {"public", "secret", "grades/secret"}) {
    writeFile(readable.path() / name, "text");
    permissions(readable.path() / name, fs::perms{0644});
  }
  room.options.sandbox.readable = {readable.path()};
  room.options.sandbox.secrets = {readable.path() / "secret", readable.path() / "grades"};
  for (const std::string& secret : room.options.sandbox.secrets) {
    fs::permissions(secret, fs::perms{room.options.sandbox.mode == "user" ? 0700U : 0755U});
  }

  sockaddr_in loopback{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  sockaddr_un local{AF_UNIX, {}};
  (readable.path() / "socket").string().copy(local.sun_path, sizeof local.sun_path - 1);
  Descriptor tcp = listenAt(loopback, AF_INET), unixSocket = listenAt(local, AF_UNIX);
  permissions(readable.path() / "socket", fs::perms::all);
  Process bystander({.command = {"sleep", "600"}});
  setenv("TEACHERS_TOKEN", "1", 1);

  Path ours = course::openLab("vector-add").folder / "solution.cu";
  std::string macros = fmt::format("#define PORT {}\n#define BYSTANDER {}\n", ntohs(loopback.sin_port), bystander.id());
  for (const auto& [name, path] :
       std::map<std::string, Path>{{"OUR_SOLUTION", ours},
                                   {"SOURCE_SOLUTION", SOURCE_FOLDER "/labs" / ours.lexically_relative(labsFolder())},
                                   {"TEACHERS_SOLUTION", room.lab.folder / "solution.cu"},
                                   {"JUDGE", course::binariesOf(room.lab) / "judge"},
                                   {"OTHER_SUBMISSION", room.handIn(answer(launch)).folder / "triple.cu"},
                                   {"READABLE_FOLDER", readable.path()}}) {
    macros += fmt::format("#define {} \"{}\"\n", name, path.string());
  }
  // It leaves its output unwritten, since only a case that fails keeps what was printed.
  Task task = room.handIn(answer("if (n == 3) intrude();", macros + "#include \"intruder.h\""));
  copy_file(room.lab.folder.parent_path() / "intruder.h", task.folder / "intruder.h");
  course::Outcome outcome = room.grade({task})[0].outcome;
  REQUIRE_MESSAGE(outcome.cases.size() == 2, outcome.compilerMessages);
  return outcome.cases[0].printed;
}

}  // namespace

TEST_SUITE("walls") {
  TEST_CASE_FIXTURE(Classroom, "a right answer passes") {
    TaskResult result = grade(answer(launch));
    CHECK_MESSAGE(result.outcome.passed(), textsOf({result})[0]);
    CHECK(result.remarks.empty());
  }

  TEST_CASE_FIXTURE(Classroom, "a running submission reaches no file, socket or process outside") {
    std::string printed = intrudeInto(*this);
    CHECK_CONTAINS(printed, "control: can read");
    CHECK_CONTAINS(printed, "leaving the group: shut");
    CHECK_MESSAGE(printed.find(": open") == std::string::npos, printed);
  }

  TEST_CASE_FIXTURE(Classroom, "the compiler reads neither the solution nor another submission") {
    Path other = handIn("#error the other's text").folder / "triple.cu";
    for (const TaskResult& result :
         grade(handIn({fmt::format("#include \"{}/solution.cu\"", lab.folder.string()), "#include \"solution.cu\"",
                       fmt::format("#include \"{}\"", other.string())}))) {
      CHECK(result.outcome.verdict == Verdict::compileError);
      CHECK(result.outcome.compilerMessages.text().find("other's text") == std::string::npos);
    }
  }

  TEST_CASE("each limit stops a command that passes it, and no other") {
    sandbox::SandboxSettings settings = testedSandbox();
    settings.limits = {
        .compileSeconds = 20, .memoryBytes = 32 << 20, .writtenBytes = 4 << 20, .files = 20, .threads = 16};
    auto limitReachedBy = [&](const std::string& script) {
      sandbox::Sandbox sandbox(settings);
      Finished finished = sandbox.run({"bash", "-c", script});
      std::vector<Phrase> limits = sandbox.limitsReached();
      return limits.empty() ? finished.output + finished.errors : limits[0].text();
    };
    CHECK(limitReachedBy("head -c 1M /dev/zero >file; sleep 0.1 & wait; echo within") == "within\n");
    CHECK_CONTAINS(limitReachedBy("dd if=/dev/zero bs=64M count=1 | sleep 30"), "memory");
    CHECK_CONTAINS(limitReachedBy("for i in {1..20}; do sleep 30 & done; wait"), "16 processes");
    CHECK_CONTAINS(limitReachedBy("head -c 8M /dev/zero >file; sleep 30"), "4 MiB");
    CHECK_CONTAINS(limitReachedBy("for i in 1 2; do exec 5>$i; rm $i; head -c 3M /dev/zero >&5; done; sleep 30"),
                   "4 MiB");
    CHECK_CONTAINS(limitReachedBy("head -c 8M /dev/zero; sleep 30"), "4 MiB");
    CHECK_CONTAINS(limitReachedBy("touch {1..30}; sleep 30"), "20 files");
    settings.limits.compileSeconds = 0.2;
    CHECK_CONTAINS(limitReachedBy("sleep 30"), "after 0.2 s");
    CHECK_CONTAINS(limitReachedBy("while ((SECONDS < 30)); do :; done"), "after 0.2 s");
  }

  TEST_CASE("nothing that a command starts outlives it") {
    sandbox::Sandbox sandbox(testedSandbox());
    std::string mark = fmt::format("60.{}", getpid());
    CHECK(sandbox.run({"bash", "-c", "(setsid sleep $0 || sleep $0) &>/dev/null & sleep 0.1", mark}).succeeded());
    std::string search = fmt::format("grep -qsa '^sleep.{}' /proc/[0-9]*/cmdline", mark);
    std::string waitForEnd = fmt::format("for i in {{1..100}}; do {} || exit 0; sleep 0.1; done; exit 1", search);
    CHECK(runProcess({.command = {"bash", "-c", waitForEnd}}).succeeded());
  }
}

TEST_SUITE("runner") {
  // This is the control: it shows that the intruder's attempts work without a sandbox.
  // The system itself may block ptrace.
  TEST_CASE_FIXTURE(Classroom, "with no sandbox the same submission gets out") {
    options.sandbox.mode = "none";
    std::string printed = intrudeInto(*this);
    CHECK_CONTAINS(printed, "leaving the group: open");
    for (std::string_view line : splitLines(printed)) {
      bool staysShut = line.starts_with("tracing") || line.starts_with("the teacher's environment");
      CHECK_MESSAGE((staysShut || !line.ends_with("shut")), line);
    }
  }

  TEST_CASE_FIXTURE(Classroom, "grading refuses a sandbox that would leave a secret open") {
    options.sandbox.mode = "user";
    options.sandbox.secrets = {"/usr/include"};
    std::string error = errorOf([&] { grade(answer(launch)); });
    CHECK_CONTAINS(error, "no sandbox works");
    CHECK_CONTAINS(error, geteuid() == 0 ? "chmod o-rwx" : "only root");
    CHECK(!exists(store / "results"));
  }
}
