#include "harness/judge/worker_link.h"

#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>

#include "base/language/language.h"
#include "base/system/process_group.h"

namespace gpulab::harness {
namespace {

// A driver that is not kept loaded, or a sanitizer, can take many seconds to start and to finish.
constexpr double extraStartSeconds = 30;
constexpr double exitSeconds = 10;

}  // namespace

WorkerLink::WorkerLink(const Job& job)
    : job_(job), sharedMemory_(orThrow(memfd_create("gpulab-arguments", MFD_CLOEXEC), "memfd_create")) {}

WorkerLink::~WorkerLink() { stop(); }

void WorkerLink::stop() {
  socket_.close();
  if (process_) process_->wait(secondsFromNow(exitSeconds));
  process_.reset();
}

void WorkerLink::resize(std::uint64_t bytes) {
  // Through zero, so that nothing of an earlier call is left.
  orThrow(ftruncate(sharedMemory_.get(), 0), "clearing shared memory");
  orThrow(ftruncate(sharedMemory_.get(), static_cast<off_t>(bytes)), "growing shared memory");
}

void WorkerLink::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  for (size_t done = 0; done < bytes.size();) {
    done += orThrow(pwrite(sharedMemory_.get(), &bytes[done], bytes.size() - done, offset + done), "sharing inputs");
  }
}

void WorkerLink::read(std::uint64_t offset, std::span<std::byte> bytes) {
  size_t done = 0;
  for (ssize_t count = 1; count > 0 && done < bytes.size(); done += count) {
    count = orThrow(pread(sharedMemory_.get(), &bytes[done], bytes.size() - done, offset + done), "reading outputs");
  }
  std::fill(bytes.begin() + done, bytes.end(), std::byte{0});
}

Answer WorkerLink::start() {
  int ends[2];
  orThrow(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "socketpair");
  socket_ = Descriptor(ends[0]);
  Descriptor workerEnd(ends[1]);
  process_ = std::make_unique<Process>(ProcessOptions{
      .command = job_.worker,
      .environment = job_.workerEnvironment,
      .descriptors = {{socketDescriptor, workerEnd.get()}, {sharedMemoryDescriptor, sharedMemory_.get()}}});
  workerEnd.close();
  return awaitReply(job_.timeoutSeconds + extraStartSeconds, Clock::now());
}

Answer WorkerLink::ask(const Request& request) {
  if (!process_) {
    if (Answer answer = start(); answer.verdict != verdict::passed) return answer;
  }
  Clock::time_point began = Clock::now();  // First: on a busy core the worker may be done before send returns.
  // If this fails the worker is gone or deaf, which awaitReply reports.
  send(socket_.get(), &request, sizeof request, MSG_NOSIGNAL | MSG_DONTWAIT);
  return awaitReply(job_.timeoutSeconds, began);
}

Answer WorkerLink::awaitReply(double seconds, Clock::time_point began) {
  OwnTimeLimit ownTime(process_->id(), seconds);
  TimeIsUp timeIsUp = hasPassed(secondsFromNow(seconds));
  if (job_.ownTimeOnly) timeIsUp = [&] { return ownTime.isSpent(); };
  Reply reply{};
  size_t received = 0;
  while (received < sizeof reply && process_->waitToRead(socket_.get(), timeIsUp)) {
    ssize_t count = recv(socket_.get(), reinterpret_cast<char*>(&reply) + received, sizeof reply - received, 0);
    if (count <= 0) break;
    received += count;
  }
  Answer answer{.milliseconds = reply.milliseconds,
                .wallMilliseconds = std::chrono::duration<double, std::milli>(Clock::now() - began).count()};

  if (received < sizeof reply) {
    std::optional<Exit> exit = process_->wait(timeIsUp);
    answer.verdict = exit ? verdict::crash : verdict::hang;
    answer.message = exit ? tr("the program {}, before the function returned", exit->describe())
                          : tr("it was still running after {:g} s, and was stopped; look for a loop that never "
                               "ends, or allow more time with --timeout",
                               seconds);
  } else if (reply.error[0] != '\0') {
    answer.verdict = verdict::gpuError;
    // The worker has no catalogue. It says what failed, and after a colon what the runtime said.
    std::string error(reply.error, strnlen(reply.error, sizeof reply.error));
    size_t colon = std::min(error.find(':'), error.size());
    answer.message = translated(error.substr(0, colon)) + error.substr(colon);
    process_->wait(secondsFromNow(exitSeconds));
  }
  answer.output = process_->takeOutput();
  answer.errors = process_->takeErrors();
  if (answer.verdict != verdict::passed) process_.reset();
  return answer;
}

}  // namespace gpulab::harness
