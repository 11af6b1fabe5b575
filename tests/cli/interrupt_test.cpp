// Ctrl-C stops gpulab at any stage, and leaves no process and no temporary file.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <csignal>

#include "desk.h"

namespace {

using gpulab::Descriptor;
using gpulab::Process;
using gpulab::secondsFromNow;

// Ignores Ctrl-C, leaves a child in a session of its own, says that it has started, and never ends.
const std::string stubbornCode = R"(
    #include <signal.h>
    #include <stdio.h>
    #include <unistd.h>
    static void stay() {
      signal(SIGINT, SIG_IGN);
      if (fork() == 0) {
        setsid();
        fclose(fopen("started", "w"));
      }
      sleep(600);
    }
)";

template <typename Condition>
void waitUntil(Process& process, Condition condition) {
  for (auto deadline = secondsFromNow(120); !condition();) {
    REQUIRE_MESSAGE(!process.wait(secondsFromNow(0.02)), process.takeErrors());
    REQUIRE(gpulab::Clock::now() < deadline);
  }
}

template <typename Condition>
void checkInterrupted(const Desk& desk, const std::vector<std::string>& words, int signal, Condition hasStarted) {
  // Every descendant inherits this lock, so it is free only when all have ended.
  Descriptor lock(open("lock", O_CREAT | O_RDWR | O_CLOEXEC, 0600));
  REQUIRE(flock(lock.get(), LOCK_EX) == 0);
  auto options = desk.command(words);
  options.command.insert(options.command.end(), {"--backend", testedBackend()});
  options.descriptors[9] = lock.get();
  Process process(options);
  lock.close();

  waitUntil(process, hasStarted);
  kill(process.id(), signal);
  auto exit = process.wait(secondsFromNow(60));
  REQUIRE(exit);
  CHECK(exit->signal == signal);
  CHECK(!desk.leftTemporaryFiles());
  CHECK(flock(Descriptor(open("lock", O_RDWR | O_CLOEXEC)).get(), LOCK_EX | LOCK_NB) == 0);
}

bool saidStarted() { return std::filesystem::exists("started"); }

}  // namespace

TEST_SUITE("interrupt") {
  TEST_CASE_FIXTURE(Desk, "while a program runs") {
    write("mine.cu", stubbornCode + "int main() { stay(); }");
    checkInterrupted(*this, {"run", "mine.cu"}, SIGINT, saidStarted);
  }

  TEST_CASE_FIXTURE(Desk, "while a lab is judged") {
    write("mine.cu", stubbornCode + "void hello(int, int) { stay(); }");
    checkInterrupted(*this, {"check", "hello", "mine.cu"}, SIGTERM, saidStarted);
  }

  TEST_CASE_FIXTURE(Desk, "while the compiler runs") {
    // The compiler waits on this header for as long as we hold it open.
    REQUIRE(mkfifo("slow.h", 0600) == 0);
    write("mine.cu", "#include \"slow.h\"\n");
    Descriptor header;
    checkInterrupted(*this, {"run", "mine.cu"}, SIGINT, [&] {
      header = Descriptor(open("slow.h", O_WRONLY | O_NONBLOCK | O_CLOEXEC));
      return header.isOpen();
    });
  }
}

TEST_SUITE("sim") {
  TEST_CASE_FIXTURE(Desk, "Ctrl-C while a kernel runs") {
    write("mine.cu", R"(#include <stdio.h>
        __device__ long long last[8];
        __global__ void spin() { for (long long i = 0; i < 1e13; ++i) last[blockIdx.x] = i; }
        int main() { spin<<<8, 1>>>(); fclose(fopen("started", "w")); cudaDeviceSynchronize(); })");
    checkInterrupted(*this, {"run", "mine.cu", "--max-steps", "1e15"}, SIGINT, saidStarted);
  }
}
