#include "base/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>

#include "base/interruption.h"

namespace firth {
namespace {

// A worker stays awake this long for the next job. Linux often wakes two sleepers on one core, and
// takes milliseconds to move one of them to an idle core.
constexpr double kAwakeSeconds = 2e-3;

}  // namespace

// The threads then end side by side, and not each after the last has been joined.
ThreadPool::~ThreadPool() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

void ThreadPool::run(std::size_t count, const Work& work, const std::function<bool()>& keep_going) {
  Interruption::point();
  while (threads_.size() < count) {
    threads_.emplace_back([this, worker = threads_.size(), seen = jobs_.load()](
                              const std::stop_token& closing) { serve(worker, seen, closing); });
  }
  std::unique_lock lock(mutex_);
  job_ = {.work = &work, .count = count};
  ++jobs_;
  posted_.notify_all();
  while (!finished_.wait_for(lock, std::chrono::milliseconds(100),
                             [this] { return job_.finished == job_.count; })) {
    if (job_.first_error) continue;
    lock.unlock();
    try {
      Interruption::point();
      if (keep_going && !keep_going()) job_.stop.request_stop();
    } catch (...) {
      note_failure();
    }
    lock.lock();
  }
  if (job_.first_error) std::rethrow_exception(job_.first_error);
}

void ThreadPool::for_each(std::size_t size, const std::function<void(std::size_t)>& visit) {
  if (size == 1) {  // Waking a thread would take longer than many a single job.
    visit(0);
    return;
  }
  std::atomic<std::size_t> next = 0;
  run(std::min(size, size_), [&](std::size_t, const std::stop_token& failed) {
    for (std::size_t index = next++; index < size && !failed.stop_requested(); index = next++)
      visit(index);
  });
}

void ThreadPool::serve(std::size_t worker, std::uint64_t jobs_seen,
                       const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, closing, [&] { return jobs_ > jobs_seen; })) {
    jobs_seen = jobs_;
    if (worker >= job_.count) continue;
    lock.unlock();
    try {
      (*job_.work)(worker, job_.stop.get_token());
    } catch (...) {
      note_failure();
    }
    lock.lock();
    if (++job_.finished == job_.count) finished_.notify_one();
    if (jobs_seen == 1) continue;  // Many pools have only one job.
    lock.unlock();
    const Stopwatch idle;
    while (jobs_ == jobs_seen && !closing.stop_requested() && idle.seconds() < kAwakeSeconds)
      std::this_thread::yield();
    while (!lock.try_lock()) std::this_thread::yield();
  }
}

// The error is kept before the stop is requested, so that it precedes any that the stop causes.
void ThreadPool::note_failure() {
  {
    const std::scoped_lock lock(mutex_);
    if (!job_.first_error) job_.first_error = std::current_exception();
  }
  job_.stop.request_stop();
}

std::future<void> BackgroundThread::start(std::function<void()> task) {
  if (!thread_.joinable())
    thread_ = std::jthread([this](const std::stop_token& closing) { serve(closing); });
  const std::scoped_lock lock(mutex_);
  task_ = std::packaged_task<void()>(std::move(task));
  posted_.notify_one();
  return task_.get_future();
}

void BackgroundThread::serve(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, closing, [this] { return task_.valid(); })) {
    std::packaged_task<void()> task = std::move(task_);
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace firth
