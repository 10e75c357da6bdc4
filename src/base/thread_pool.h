// Threads that wait between jobs, for code that runs many short jobs one after another.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "base/workers.h"

namespace firth {

// One thread at a time may give it jobs. Its threads start when a job first needs them.
class ThreadPool {
 public:
  explicit ThreadPool(std::size_t threads) : size_(threads) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  std::size_t size() const { return size_; }

  // As `run_workers`, for a `count` of at most `size`.
  void run(std::size_t count, const Work& work, const std::function<bool()>& keep_going = {});
  // As `for_each_index`.
  void for_each(std::size_t size, const std::function<void(std::size_t)>& visit);

 private:
  struct Job {
    const Work* work = nullptr;
    std::size_t count = 0;
    std::stop_source stop;
    std::size_t finished = 0;
    std::exception_ptr first_error;
  };

  void serve(std::size_t worker, std::uint64_t jobs_seen, const std::stop_token& closing);
  void note_failure();

  std::size_t size_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::condition_variable finished_;
  Job job_;
  std::atomic<std::uint64_t> jobs_ = 0;  // Posted so far. It changes under the mutex.
  std::vector<std::jthread> threads_;
};

// Like `std::async`, but every task runs on the same thread. A task must have ended before the next
// is started, and the destructor waits for it.
class BackgroundThread {
 public:
  std::future<void> start(std::function<void()> task);

 private:
  void serve(const std::stop_token& closing);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::packaged_task<void()> task_;
  std::jthread thread_;
};

}  // namespace firth
