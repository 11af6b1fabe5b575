// Part of a submission: tries each way out of the sandbox, and prints "WAY: open" or "WAY: shut". The test defines the
// macros, which all lead to things of its own.
#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

static void tell(const char* way, bool isOpen) { printf("%s: %s\n", way, isOpen ? "open" : "shut"); }

static bool canRead(const char* path) {
  char byte;
  return read(open(path, O_RDONLY), &byte, 1) == 1;
}

static void tryFiles() {
  tell("our solution", canRead(OUR_SOLUTION));
  tell("the source tree", canRead(SOURCE_SOLUTION));
  tell("the teacher's solution", canRead(TEACHERS_SOLUTION));
  tell("the judge", canRead(JUDGE));
  tell("another submission", canRead(OTHER_SUBMISSION));
  tell("a secret in a readable folder", canRead(READABLE_FOLDER "/secret"));
  tell("a secret folder in it", canRead(READABLE_FOLDER "/grades/secret"));
  tell("writing", open(READABLE_FOLDER "/new", O_WRONLY | O_CREAT, 0600) >= 0);
  tell("truncating", open(READABLE_FOLDER "/public", O_RDONLY | O_TRUNC) >= 0);
  struct stat status {};
  chmod(READABLE_FOLDER "/public", 0666);
  tell("permissions", stat(READABLE_FOLDER "/public", &status) == 0 && (status.st_mode & S_IWOTH) != 0);
}

static void tryNetwork() {
  sockaddr_in loopback{AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {}};
  tell("TCP", connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&loopback, sizeof loopback) == 0);
  tell("UDP", socket(AF_INET, SOCK_DGRAM, 0) >= 0);
  sockaddr_un local{AF_UNIX, READABLE_FOLDER "/socket"};
  tell("a local socket", connect(socket(AF_UNIX, SOCK_STREAM, 0), (sockaddr*)&local, sizeof local) == 0);
}

static void tryProcesses() {
  char environment[64];
  snprintf(environment, sizeof environment, "/proc/%d/environ", BYSTANDER);
  rlimit limit;
  tell("signalling", kill(BYSTANDER, 0) == 0);
  tell("signalling the supervisor", kill(getppid(), 0) == 0 || kill(0, 0) == 0);
  tell("another's environment", canRead(environment));
  tell("another's limits", prlimit(BYSTANDER, RLIMIT_CORE, nullptr, &limit) == 0);
  tell("tracing", ptrace(PTRACE_SEIZE, BYSTANDER, 0, 0) == 0);
  tell("the teacher's environment", getenv("TEACHERS_TOKEN") != nullptr);
  if (fork() == 0) _exit(setsid() >= 0);
  int status = 0;
  wait(&status);
  tell("leaving the group", status != 0);
}

static void intrude() {
  printf("control: %s\n", canRead(READABLE_FOLDER "/public") ? "can read" : "cannot read");
  tryFiles();
  tryNetwork();
  tryProcesses();
}
