#include "cluster/streaming_gather.h"

#include <utility>

namespace firth {
namespace {

constexpr std::size_t kGatherPieceBytes = std::size_t{1} << 22;
// The root's request is one of these, or the number of a part to send.
constexpr std::int64_t kJobDone = -1;
constexpr std::int64_t kJobGivenUp = -2;

}  // namespace

ByteStream StreamingGather::join(ByteStream own_part) {
  parts_.push_back(std::move(own_part));
  return [this, part = parts_.size() - 1](const Sink& sink) {
    parts_[part](sink);
    for (std::size_t from = 1; from < comm_.size(); ++from)
      fetch(from, static_cast<std::int64_t>(part), sink);
  };
}

void StreamingGather::fetch(std::size_t from, std::int64_t part, const Sink& sink) const {
  comm_.send(from, Writer().value(part).take());
  std::exception_ptr unwritten;  // The job may go on after this, so the rest is still received.
  for (std::string piece; !(piece = comm_.receive(from)).empty();) {
    comm_.send(from, "");
    try {
      if (!unwritten) sink(piece);
    } catch (const FileError&) {
      unwritten = std::current_exception();
    }
  }
  if (unwritten) std::rethrow_exception(unwritten);
}

void StreamingGather::serve(const ByteStream& part) const {
  std::string piece;
  const auto send_piece = [&] {
    comm_.send(0, std::exchange(piece, {}));
    comm_.receive(0);
  };
  part([&](std::string_view bytes) {
    piece += bytes;
    if (piece.size() >= kGatherPieceBytes) send_piece();
  });
  if (!piece.empty()) send_piece();
  comm_.send(0, "");
}

bool StreamingGather::run(const std::function<bool()>& job) const {
  if (comm_.is_root()) {
    const bool done = job();
    for (std::size_t to = 1; to < comm_.size(); ++to)
      comm_.send(to, Writer().value(done ? kJobDone : kJobGivenUp).take());
    return done;
  }
  while (true) {
    const std::string message = comm_.receive(0);
    const auto request = Reader(message).value<std::int64_t>();
    if (request < 0) return request == kJobDone;
    serve(parts_.at(request));
  }
}

}  // namespace firth
