// Lets the root write a file whose parts lie on all the ranks, while it holds one piece at a time.
#pragma once

#include <functional>
#include <vector>

#include "base/sink.h"
#include "cluster/communicator.h"

namespace firth {

// The communicator must outlive it, and it must outlive what `join` returns.
class StreamingGather {
 public:
  explicit StreamingGather(const Communicator& comm) : comm_(comm) {}

  // Every rank joins its parts in the same order. On the root, within `run`, the result streams the
  // parts of all the ranks one after another, as often as it is called.
  ByteStream join(ByteStream own_part);

  // The root does the job, while the other ranks serve it. All get its result.
  bool run(const std::function<bool()>& job) const;

 private:
  void fetch(std::size_t from, std::int64_t part, const Sink& sink) const;
  void serve(const ByteStream& part) const;

  const Communicator& comm_;
  std::vector<ByteStream> parts_;
};

}  // namespace firth
