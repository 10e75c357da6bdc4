#include "base/workers.h"

#include "base/matrix.h"
#include "base/thread_pool.h"

namespace firth {

void run_workers(std::size_t count, const Work& work, const std::function<bool()>& keep_going) {
  ThreadPool(count).run(count, work, keep_going);
}

void for_each_index(std::size_t size, std::size_t threads,
                    const std::function<void(std::size_t)>& visit) {
  ThreadPool(threads).for_each(size, visit);
}

bool Barrier::wait(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const std::size_t opens_at = round_up(++arrivals_, workers_);
  if (arrivals_ == opens_at) {
    completion_();
    opened_.notify_all();
  }
  return opened_.wait(lock, stop, [&] { return arrivals_ >= opens_at; });
}

}  // namespace firth
