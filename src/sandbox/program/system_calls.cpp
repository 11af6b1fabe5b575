#include "sandbox/program/system_calls.h"

#include <fcntl.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <memory>
#include <sstream>
#include <system_error>
#include <vector>

namespace gpulab::sandbox {
namespace {

constexpr const char* harmlessCalls =
    // Descriptors
    "read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3 pipe pipe2 fcntl "
    "ioctl flock fsync fdatasync fadvise64 ftruncate memfd_create poll ppoll select pselect6 epoll_create "
    "epoll_create1 "
    "epoll_ctl epoll_wait epoll_pwait eventfd eventfd2 "
    // Files
    "open openat creat access faccessat faccessat2 stat lstat fstat newfstatat statx statfs fstatfs readlink "
    "readlinkat "
    "getdents getdents64 getcwd chdir fchdir rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat "
    // Memory
    "brk mmap munmap mremap mprotect madvise msync mincore mlock munlock get_mempolicy set_mempolicy mbind membarrier "
    // Processes
    "fork vfork clone execve exit exit_group wait4 waitid arch_prctl prctl set_tid_address set_robust_list rseq futex "
    "getpid gettid getppid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp getpgid getsid capget "
    "uname sysinfo getrusage times getrlimit setrlimit getpriority getcpu getrandom sched_yield sched_getaffinity "
    "sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min "
    // Signals and time
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack restart_syscall "
    "pause alarm setitimer getitimer timerfd_create timerfd_settime clock_gettime clock_getres gettimeofday time "
    "nanosleep clock_nanosleep "
    // The judge's socket, and one that NVIDIA's driver listens on. Without connect and accept they reach nothing else.
    "sendto recvfrom sendmsg recvmsg bind listen setsockopt getsockopt getsockname getpeername shutdown";

// Landlock does not protect file attributes. Linkers and mv set them, so these calls report success but do nothing.
constexpr const char* attributeCalls = "chmod fchmod fchmodat chown fchown fchownat lchown utime utimes utimensat";

// Compares only the bits of the mask: the kernel ignores the upper half of an int.
scmp_arg_cmp argumentIs(unsigned index, std::uint32_t value, std::uint32_t mask = ~0U) {
  return {index, SCMP_CMP_MASKED_EQ, mask, value};
}

class Filter {
 public:
  explicit Filter(std::uint32_t otherwise) : context_(seccomp_init(otherwise), seccomp_release) {}

  // A call that this architecture lacks is skipped.
  void add(std::uint32_t action, const char* names, const std::vector<scmp_arg_cmp>& conditions = {}) {
    std::istringstream words(names);
    for (std::string name; words >> name;) {
      int call = seccomp_syscall_resolve_name(name.c_str());
      if (call >= 0)
        require(seccomp_rule_add_array(context_.get(), action, call, conditions.size(), conditions.data()));
    }
  }

  void load() { require(seccomp_load(context_.get())); }

 private:
  static void require(int result) {
    if (result < 0) throw std::system_error(-result, std::generic_category(), "seccomp");
  }

  std::unique_ptr<void, void (*)(scmp_filter_ctx)> context_;
};

// All other calls fail with ENOSYS, as on an old kernel, so libraries use their fallbacks.
void allowOnlyWhatIsNeeded() {
  Filter filter(SCMP_ACT_ERRNO(ENOSYS));
  filter.add(SCMP_ACT_ALLOW, harmlessCalls);
  filter.add(SCMP_ACT_ALLOW, "kill tgkill", {argumentIs(0, getpid())});
  filter.add(SCMP_ACT_ALLOW, "prlimit64 sched_setaffinity", {argumentIs(0, 0)});
  constexpr std::uint32_t socketTypeBits = 0xf;
  for (int type : {SOCK_STREAM, SOCK_SEQPACKET}) {  // Not SOCK_DGRAM, which can send without connect().
    filter.add(SCMP_ACT_ALLOW, "socket socketpair", {argumentIs(0, AF_UNIX), argumentIs(1, type, socketTypeBits)});
  }
  // The owner must keep full access to each folder, so that we can measure its size and remove it.
  filter.add(SCMP_ACT_ALLOW, "mkdir", {argumentIs(1, S_IRWXU, S_IRWXU)});
  filter.add(SCMP_ACT_ALLOW, "mkdirat", {argumentIs(2, S_IRWXU, S_IRWXU)});
  filter.add(SCMP_ACT_ALLOW, "umask", {argumentIs(0, 0, S_IRWXU)});
  filter.add(SCMP_ACT_ERRNO(0), attributeCalls);
  filter.add(SCMP_ACT_ERRNO(ENOENT), "connect");
  filter.add(SCMP_ACT_ERRNO(ENOTSUP), "getxattr lgetxattr fgetxattr flistxattr setxattr fsetxattr");
  filter.load();
}

// With two seccomp filters, the stricter result applies. So this filter adds exceptions to the allow-list.
void refuseHarmfulArguments() {
  Filter filter(SCMP_ACT_ALLOW);
  auto refuse = [&](const char* names, scmp_arg_cmp condition) {
    filter.add(SCMP_ACT_ERRNO(EPERM), names, {condition});
  };
  refuse("clone", argumentIs(0, CLONE_NEWUSER, CLONE_NEWUSER));
  refuse("prctl", argumentIs(0, PR_SET_DUMPABLE));  // It would hide what the process writes.
  // These make the kernel signal, or stall, another process.
  for (int command : {F_SETOWN, F_SETOWN_EX, F_SETLEASE}) refuse("fcntl", argumentIs(1, command));
  for (int command : {FIOSETOWN, SIOCSPGRP, TIOCSTI}) refuse("ioctl", argumentIs(1, command));
  // An early Landlock lets a file be truncated that is not opened for writing.
  for (int access : {O_RDONLY, O_ACCMODE}) {
    refuse("open", argumentIs(1, O_TRUNC | access, O_TRUNC | O_ACCMODE));
    refuse("openat", argumentIs(2, O_TRUNC | access, O_TRUNC | O_ACCMODE));
  }
  // We treat death by one of these signals as the machine's fault, so a submission must not send them to itself.
  for (int signal : {SIGKILL, SIGTERM}) {
    refuse("kill", argumentIs(1, signal));
    refuse("tgkill", argumentIs(2, signal));
  }
  filter.load();
}

}  // namespace

void restrictSystemCalls() {
  refuseHarmfulArguments();
  allowOnlyWhatIsNeeded();  // Last, since it forbids loading filters.
}

}  // namespace gpulab::sandbox
