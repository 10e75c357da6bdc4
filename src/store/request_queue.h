// The pulls, pushes and sets of one table that wait for the next round to take them to the homes.
#pragma once

#include <utility>
#include <vector>

#include "store/protocol.h"

namespace firth {

class RequestQueue {
 public:
  RequestQueue(std::size_t width, Layout layout)
      : width_(width), layout_(layout), queues_(layout.ranks()) {}

  // As in `apply`. `result` must stay valid to the end of the round.
  void add(Operation operation, Key key, const float* values, float* result) {
    Queue& queue = queues_[layout_.home(key)];
    queue.operations.push_back(operation);
    queue.keys.push_back(key);
    if (operation == Operation::kPull) {
      queue.results.push_back(result);
    } else {
      queue.values.insert(queue.values.end(), values, values + width_);
    }
  }

  void write(std::size_t home, Writer& message) {
    send_and_clear(message, queues_[home].operations);
    send_and_clear(message, queues_[home].keys);
    send_and_clear(message, queues_[home].values);
    queues_[home].awaited = std::exchange(queues_[home].results, {});
  }

  void read_results(std::size_t home, Reader& message) {
    const float* row = message.list<float>().data();
    for (float* const result : queues_[home].awaited) {
      std::copy_n(row, width_, result);
      row += width_;
    }
  }

 private:
  struct Queue {
    std::vector<Operation> operations;
    std::vector<Key> keys;
    std::vector<float> values;
    std::vector<float*> results;
    std::vector<float*> awaited;  // The results of the round under way.
  };

  std::size_t width_;
  Layout layout_;
  std::vector<Queue> queues_;
};

}  // namespace firth
