#include "device/remote/server.h"

#include "base/system/channel.h"
#include "base/system/wire.h"

namespace gpulab::sim::remote {
namespace {

// Only these operations may be nested, because they change nothing that the outer operation may be using.
bool mayInterrupt(const AnyOperation& operation) {
  return std::holds_alternative<operation::HostFault>(operation) ||
         std::holds_alternative<operation::Fetch>(operation) || std::holds_alternative<operation::Report>(operation);
}

}  // namespace

void Server::carryOut(const AnyOperation& operation) {
  Reply reply;
  ++depth_;
  try {
    reply.result = std::visit([this](const auto& what) { return toWire(device_.carryOut(what)); }, operation);
  } catch (const ApiError& error) {
    reply.error = error.code;
  }
  --depth_;
  reply.state = device_.state();
  program_.send(toWire(FromDevice(std::move(reply))));
}

Answer Server::exchange(const FromDevice& question, bool mayFault) {
  if (depth_ == 0) return {};
  program_.send(toWire(question));
  while (true) {
    auto message = fromWire<FromProgram>(program_.receive());
    if (Answer* answer = std::get_if<Answer>(&message)) return std::move(*answer);
    const AnyOperation& operation = std::get<AnyOperation>(message);
    if (std::holds_alternative<operation::Finish>(operation)) throw FatalError{0};  // A host function has called exit.
    if (!mayFault || !mayInterrupt(operation) || depth_ == deepestNesting)
      throw MalformedMessage("it comes out of turn");
    carryOut(operation);
  }
}

HostAnswer Server::ask(const HostRequest& request) {
  return exchange(request, std::holds_alternative<Patch>(request) || std::holds_alternative<HostFunctionWork>(request))
      .answer;
}

void Server::read(Address from, std::span<std::byte> to, const Place& copy) {
  for (std::size_t at = 0; at < to.size() && depth_ > 0; at += pieceBytes) {
    const std::size_t count = std::min(pieceBytes, to.size() - at);
    const Answer answer = exchange(Read{from + at, count, copy}, true);
    if (answer.bytes.size() != count) throw MalformedMessage("it has the wrong length");
    std::ranges::copy(answer.bytes, to.subspan(at).begin());
  }
}

void Server::write(Address to, std::span<const std::byte> from, const Place& copy) {
  for (std::size_t at = 0; at < from.size(); at += pieceBytes) {
    const std::span piece = from.subspan(at, std::min(pieceBytes, from.size() - at));
    exchange(Write{to + at, {piece.begin(), piece.end()}, copy}, true);
  }
}

bool Server::serveProgram() {
  try {
    try {
      const auto message = fromWire<FromProgram>(program_.receive());
      if (!std::holds_alternative<AnyOperation>(message)) throw MalformedMessage("it comes out of turn");
      carryOut(std::get<AnyOperation>(message));
      return true;
    } catch (const FatalError& fatal) {
      program_.send(toWire(FromDevice(Reply{.state = {}, .exitStatus = fatal.exitStatus})));
    } catch (const MalformedMessage& problem) {
      device_.reporter.report(
          {FindingKind::invalidCall,
           Severity::error,
           phrase("the program sends the simulated device a request that it cannot read ({})", problem.what()),
           {},
           phrase("look for host code that writes outside an array, or to a file that it did not open")});
    }
  } catch (const ChannelClosed&) {  // The program has ended, and the judge gets its exit status directly.
  }
  // An operation may have stopped half way, so nothing more may run.
  depth_ = 0;
  device_.stickyErrors.fill(cudaErrorLaunchFailure);
  return false;
}

std::string Server::serveJudge(std::string_view request) {
  return std::visit([this](const auto& what) { return toWire(device_.handle(what)); },
                    fromWire<report::JudgeRequest>(request));
}

}  // namespace gpulab::sim::remote
