#include "device/remote/client.h"

#include "base/system/wire.h"

namespace gpulab::sim::remote {

Reply Client::awaitReply() {
  while (true) {
    auto message = fromWire<FromDevice>(channel_.receive());
    if (Reply* reply = std::get_if<Reply>(&message)) return std::move(*reply);
    Answer answer;
    if (const Read* read = std::get_if<Read>(&message)) {
      answer.bytes.resize(read->bytes);
      host_.read(read->from, answer.bytes, read->copy);
    } else if (const Write* write = std::get_if<Write>(&message)) {
      host_.write(write->to, write->bytes, write->copy);
    } else {
      answer.answer = host_.ask(std::get<HostRequest>(message));
    }
    channel_.send(toWire(FromProgram(std::move(answer))));
  }
}

std::string Client::carryOut(const AnyOperation& operation) try {
  channel_.send(toWire(FromProgram(operation)));
  Reply reply = awaitReply();
  if (reply.exitStatus) throw FatalError{*reply.exitStatus};
  state_ = reply.state;
  require(reply.error == cudaSuccess, static_cast<cudaError_t>(reply.error));
  return std::move(reply.result);
} catch (const ChannelClosed&) {
  throw FatalError{2};  // The device's process has ended. The judge reports why.
}

}  // namespace gpulab::sim::remote
