#include "cluster/transport.h"

#include <algorithm>
#include <thread>

#include "base/fail.h"
#include "base/stopwatch.h"
#include "cluster/message.h"

namespace firth {
namespace {

// Most waits are for a rank that is about to finish its block, and a sleep would overshoot.
constexpr double kSpinSeconds = 2e-3;
constexpr double kNoticeSeconds = 2;
constexpr std::size_t kLongestNotice = 2000;  // Within MPI's eager limit.

std::pair<char, std::string> describe(const std::exception_ptr& thrown) try {
  std::rethrow_exception(thrown);
} catch (const OptionError& error) {
  return {'o', error.what()};
} catch (const FileError& error) {
  return {'f', error.what()};
} catch (const DataError& error) {
  return {'d', error.what()};
} catch (const Interrupted& error) {
  return {'i', error.what()};
} catch (const std::bad_alloc&) {
  return {'e', "out of memory"};
} catch (const std::exception& error) {
  return {'e', error.what()};
} catch (...) {
  return {'e', "an unknown failure"};
}

}  // namespace

void Transport::send(std::size_t to, Tag tag, std::string message) {
  if (to == rank_) {
    deliver(to, tag, std::move(message));
    return;
  }
  bytes_sent_ += message.size();
  transmit(to, tag, std::move(message));
}

void Transport::deliver(std::size_t from, Tag tag, std::string message) {
  const std::scoped_lock lock(mutex_);
  if (tag == kFailure) {
    if (!failure_) failure_ = std::move(message);
  } else if (tag == kDeparture) {
    departed_[from] = Reader(message).value<std::uint64_t>();
  } else {
    inboxes_[{tag, from}].push_back(std::move(message));
  }
  arrived_.notify_all();
}

void Transport::wait_until(const std::function<bool(bool)>& done, const PollInterval& interval) {
  for (const Stopwatch waited;;) {
    const bool sent = progress();
    std::unique_lock lock(mutex_);
    if (done(sent)) return;
    const double asked = interval ? interval() : 0;
    if (polls_ && asked == 0 && waited.seconds() < kSpinSeconds) {
      lock.unlock();
      std::this_thread::yield();
    } else {
      const double nap = polls_ ? std::max(asked, std::min(waited.seconds() / 32, 1e-3)) : 1;
      arrived_.wait_for(lock, std::chrono::duration<double>(nap));
    }
  }
}

void Transport::finish_sending(const PollInterval& interval) {
  wait_until(
      [this](bool sent) {
        if (!sent) throw_failure();
        return sent;
      },
      interval);
}

std::string Transport::receive(std::size_t from, Tag tag, const PollInterval& interval) {
  std::string message;
  wait_until(
      [&](bool) {
        const auto inbox = inboxes_.find({tag, from});
        if (inbox == inboxes_.end()) {
          throw_failure();
          throw_if_departed(from);
          return false;
        }
        message = std::move(inbox->second.front());
        inbox->second.pop_front();
        if (inbox->second.empty()) inboxes_.erase(inbox);
        return true;
      },
      interval);
  return message;
}

std::string Transport::all_gather(Tag tag, const std::string& own) {
  for (std::size_t to = 0; to < size(); ++to) send(to, tag, own);
  std::string all;
  for (std::size_t from = 0; from < size(); ++from) all += receive(from, tag);
  if (all.size() != size() * own.size()) fail_out_of_step();
  return all;
}

void Transport::all_reduce(Tag tag, std::span<std::uint64_t> numbers) {
  const std::string all = all_gather(tag, std::string(bytes_of(numbers)));
  std::ranges::fill(numbers, 0);
  for (std::size_t i = 0; i < size() * numbers.size(); ++i)
    numbers[i % numbers.size()] += reinterpret_cast<const std::uint64_t*>(all.data())[i];
}

// A rank that has finished this collective may end before this one has, and that is no failure.
void Transport::finish_collective(std::size_t bytes, const std::atomic<bool>& done) {
  bytes_sent_ += bytes;
  wait_until([&](bool) {
    if (done) return true;
    throw_failure();
    for (std::size_t other = 0; other < size(); ++other) {
      if (departed_[other] <= collectives_) throw_if_departed(other);
    }
    return false;
  });
  ++collectives_;
}

bool Transport::await_departures() {
  wait_until([this](bool sent) {
    return failure_ || (sent && std::ranges::count(departed_, std::optional<std::uint64_t>()) == 0);
  });
  return !has_failed();
}

bool Transport::has_message(Tag tag) {
  check();
  const std::scoped_lock lock(mutex_);
  const auto inbox = inboxes_.lower_bound({tag, 0});
  return inbox != inboxes_.end() && inbox->first.first == tag;
}

void Transport::check() {
  progress();
  const std::scoped_lock lock(mutex_);
  throw_failure();
}

void Transport::check_all_present() {
  const std::scoped_lock lock(mutex_);
  throw_failure();
  for (std::size_t other = 0; other < size(); ++other) throw_if_departed(other);
}

void Transport::throw_failure() const {
  if (!failure_) return;
  const std::string message = failure_->substr(1);
  switch (failure_->front()) {
    case 'o':
      throw OptionError(message);
    case 'f':
      throw FileError(message);
    case 'd':
      throw DataError(message);
    case 'i':
      throw Interrupted(message);
    default:
      throw Error(message);
  }
}

void Transport::throw_if_departed(std::size_t other) const {
  if (departed_[other]) fail<Error>("rank {} ended while rank {} still needed it", other, rank_);
}

bool Transport::has_failed() {
  const std::scoped_lock lock(mutex_);
  return failure_.has_value();
}

void Transport::announce_failure(const std::exception_ptr& error) {
  if (size() == 1 || has_failed()) return;  // If another rank failed first, it has told everyone.
  const auto [kind, message] = describe(error);
  announce(kFailure, fmt::format("{}rank {}: {}", kind, rank_, message.substr(0, kLongestNotice)));
}

// A rank that ends because another failed forwards that failure first. Otherwise a third rank could
// see the departure before the failure, and blame the wrong rank.
void Transport::announce_departure() {
  std::unique_lock lock(mutex_);
  const std::optional<std::string> failure = failure_;
  lock.unlock();
  if (failure) announce(kFailure, *failure);
  announce(kDeparture, Writer().value(collectives_).take());
}

void Transport::announce(Tag tag, const std::string& notice) {
  for (std::size_t to = 0; to < size(); ++to) send(to, tag, notice);
  const Stopwatch waited;
  wait_until([&](bool sent) { return sent || waited.seconds() > kNoticeSeconds; });
}

}  // namespace firth
