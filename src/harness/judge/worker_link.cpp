#include "harness/judge/worker_link.h"

#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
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
  if (process_ && !device_) process_->wait(secondsFromNow(exitSeconds));  // Let the GPU driver shut down cleanly.
  process_.reset();
  device_.reset();
}

void WorkerLink::resize(std::uint64_t bytes) {
  // Truncate to zero first, so that no data from an earlier call remains.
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
  auto [ours, workers] = connectedSockets();
  socket_ = std::move(ours);
  ProcessOptions worker{
      .command = job_.worker,
      .environment = job_.environment,
      .descriptors = {{socketDescriptor, workers.get()}, {sharedMemoryDescriptor, sharedMemory_.get()}}};
  auto [devices, programs] = connectedSockets();
  if (job_.isSimulated()) {
    device_ = std::make_unique<DeviceProcess>(job_, devices);
    worker.descriptors[deviceSocketDescriptor] = programs.get();
    worker.environment[report::deviceSocketVariable] = std::to_string(deviceSocketDescriptor);
  }
  process_ = std::make_unique<Process>(worker);
  for (Descriptor* theirs : {&workers, &devices, &programs}) theirs->close();
  return awaitReply(startClock(job_.timeoutSeconds + extraStartSeconds), Clock::now());
}

TimeIsUp WorkerLink::startClock(double seconds) {
  if (!job_.ownTimeOnly) return hasPassed(secondsFromNow(seconds));
  std::vector<pid_t> groups = {process_->id()};
  if (device_) groups.push_back(device_->process().id());
  return [limit = std::make_shared<OwnTimeLimit>(groups, seconds)] { return limit->isSpent(); };
}

Answer WorkerLink::ask(const Request& request, report::BeginCall call) {
  Answer answer = process_ ? Answer() : start();
  if (answer.passed()) {
    const TimeIsUp timeIsUp = startClock(job_.timeoutSeconds);
    answer = device_ ? askBoth(request, std::move(call), timeIsUp) : askWorker(request, timeIsUp);
  }
  if (device_) answer.simulatorLines = device_->takeReport();
  if (answer.passed()) return answer;
  if (device_) blameDeviceIfEnded(answer);
  process_.reset();
  device_.reset();
  return answer;
}

std::string WorkerLink::explain(report::ExplainValue value) {
  return device_ ? device_->ask(std::move(value), startClock(job_.timeoutSeconds)).value_or("") : "";
}

Answer WorkerLink::askWorker(const Request& request, const TimeIsUp& timeIsUp) {
  Clock::time_point began = Clock::now();  // Read the clock first: the worker may finish before send() returns.
  // If this fails, the worker has exited or is not reading. awaitReply() reports that.
  send(socket_.get(), &request, sizeof request, MSG_NOSIGNAL | MSG_DONTWAIT);
  return awaitReply(timeIsUp, began);
}

Answer WorkerLink::askBoth(Request request, report::BeginCall call, const TimeIsUp& timeIsUp) {
  std::vector<std::size_t> placed;
  for (std::size_t i = 0; i < request.argumentCount; ++i) {
    if (request.arguments[i].isPlacedByJudge) placed.push_back(i);
  }
  const auto addresses = device_->ask(std::move(call), timeIsUp);
  if (!addresses) return hang();
  for (std::size_t i = 0; i < placed.size(); ++i) request.arguments[placed[i]].deviceAddress = addresses->at(i);

  Answer answer = askWorker(request, timeIsUp);
  if (!answer.passed()) return answer;
  auto ended = device_->ask(report::EndCall{}, timeIsUp);
  if (!ended) return hang();
  answer.transfers = std::move(ended->transfers);
  answer.time = ended->time;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    if (std::optional<report::Bytes>& contents = ended->arrays.at(i)) {
      answer.deviceArrays[placed[i]] = std::move(*contents);
    } else {
      answer.verdict = Verdict::gpuError;
      answer.message = phrase("an argument could not be read back; did the function free it?");
    }
  }
  return answer;
}

Answer WorkerLink::hang() const {
  return {Verdict::hang, phrase("it was still running after {:g} s, and was stopped; look for a loop that never "
                                "ends, or allow more time with --timeout",
                                job_.timeoutSeconds)};
}

// SIGKILL means that the program exceeded a limit on memory or output. Any other exit is the simulator's fault.
void WorkerLink::blameDeviceIfEnded(Answer& answer) {
  constexpr double lateSeconds = 0.2;  // In a sandbox, the socket closes shortly before the exit is visible.
  Process& device = device_->process();
  const std::optional<Exit> exit = device.wait(secondsFromNow(answer.verdict == Verdict::gpuError ? 0 : lateSeconds));
  if (!exit) return;
  answer.verdict = exit->signal == SIGKILL ? Verdict::crash : Verdict::unsupported;
  answer.message = phrase("the simulated device {}, before the function returned", exit->describe());
  answer.errors += device.takeErrors();
}

Answer WorkerLink::awaitReply(const TimeIsUp& timeIsUp, Clock::time_point began) {
  Reply reply{};
  size_t received = 0;
  while (received < sizeof reply && process_->waitToRead(socket_.get(), timeIsUp)) {
    ssize_t count = recv(socket_.get(), reinterpret_cast<char*>(&reply) + received, sizeof reply - received, 0);
    if (count <= 0) break;
    received += count;
  }
  Answer answer{.milliseconds = reply.milliseconds,
                .wallMilliseconds = std::chrono::duration<double, std::milli>(Clock::now() - began).count(),
                .addresses = {std::begin(reply.addresses), std::end(reply.addresses)}};

  if (received < sizeof reply) {
    std::optional<Exit> exit = process_->wait(timeIsUp);
    answer = exit ? Answer{Verdict::crash, phrase("the program {}, before the function returned", exit->describe())}
                  : hang();
  } else if (reply.error[0] != '\0') {
    answer.verdict = Verdict::gpuError;
    // The worker cannot translate. It sends what failed, a colon, and the runtime's message.
    // We translate the first part.
    std::string error(reply.error, strnlen(reply.error, sizeof reply.error));
    size_t colon = std::min(error.find(':'), error.size());
    answer.message = phraseInBothLanguages(error.substr(0, colon), "") + error.substr(colon);
    process_->wait(secondsFromNow(exitSeconds));
  }
  answer.output = process_->takeOutput();
  answer.errors = process_->takeErrors();
  return answer;
}

}  // namespace gpulab::harness
