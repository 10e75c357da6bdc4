#include "firth/store.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/fail.h"
#include "cluster/communicator.h"
#include "store/engine.h"

namespace firth {
namespace {

constexpr std::size_t kMostWidth = std::size_t{1} << 24;
constexpr std::size_t kMostStaleness = 1024;

void check_settings(const std::vector<TableOptions>& tables, const StoreOptions& options) {
  for (const TableOptions& table : tables) {
    if (table.rows >= std::numeric_limits<Key>::max() || table.width == 0 ||
        table.width > kMostWidth) {
      fail<OptionError>("a table has under {} rows and 1 to {} columns, not {} rows of {}",
                        std::numeric_limits<Key>::max(), kMostWidth, table.rows, table.width);
    }
    if (table.state_columns > 0 &&
        (table.state_columns >= table.width || (table.width - table.state_columns) % 16 != 0)) {
      fail<OptionError>("{} state columns of {} do not leave a positive multiple of 16 before them",
                        table.state_columns, table.width);
    }
  }
  if (options.ticks_per_round == 0) fail<OptionError>("ticks_per_round must be at least 1");
  if (options.staleness == 0 || options.staleness > kMostStaleness)
    fail<OptionError>("staleness must be from 1 to {} rounds", kMostStaleness);
  if (std::isnan(options.stretch) || options.stretch < 1 || options.stretch > kMostStretch)
    fail<OptionError>("stretch must be from 1 to {}", kMostStretch);
  if (options.placement > Placement::kStatic)
    fail<OptionError>("the store places whole rows, and this placement is not one of its own");
}

void check_agreement(const Group& group, const std::vector<TableOptions>& tables, Policy policy) {
  Writer settings;
  settings.value(policy.placement).value(policy.staleness).value(policy.stretch);
  for (const TableOptions& table : tables) {
    settings.value(table.rows).value(table.width).value(table.merge).value(table.compact);
    settings.value(table.state_columns);
  }
  const auto digests = Communicator(group).all_gather(hash(settings.take()));
  if (std::ranges::min(digests) != std::ranges::max(digests))
    fail<OptionError>("the ranks made the store with different tables or options");
}

const TableOptions& checked_table(const Engine& engine, std::size_t table,
                                  std::span<const Key> keys) {
  if (table >= engine.tables().size())
    fail<KeyError>("there is no table number {} among {}", table, engine.tables().size());
  const TableOptions& options = engine.tables()[table];
  Key beyond = 0;
  for (const auto rows = static_cast<Key>(options.rows); const Key key : keys)
    beyond |= key >= rows ? 1 : 0;
  if (beyond != 0) {
    fail<KeyError>("there is no key {} among the {} rows of table {}", std::ranges::max(keys),
                   options.rows, table);
  }
  return options;
}

Ticket start(Engine& engine, WorkerState& worker, Request request) {
  const std::size_t numbers =
      request.keys.size() * checked_table(engine, request.table, request.keys).width;
  request.ticket = std::make_shared<PendingRequest>();
  if (request.operation == Operation::kPull) {
    request.ticket->result.resize(numbers);
  } else if (request.values.size() != numbers) {
    fail<OptionError>("{} keys of table {} need {} values, not {}", request.keys.size(),
                      request.table, numbers, request.values.size());
  }
  engine.start(worker, request);
  return request.ticket;
}

}  // namespace

Lease::Lease(std::unique_ptr<LeaseState> lease) : state_(std::move(lease)) {}
Lease::Lease(Lease&&) noexcept = default;
Lease::~Lease() {
  if (state_) state_->engine.close(*state_);
}

float* Lease::base() const { return state_->rows->data(); }
std::size_t Lease::stride() const { return state_->rows->stride(); }
std::span<const std::uint32_t> Lease::slots() const { return state_->slots; }
std::span<float> Lease::operator[](std::size_t i) const {
  return (*state_->rows)[slots().empty() ? i : slots()[i]];
}

Worker::Worker(Engine& engine) : engine_(&engine), state_(std::make_unique<WorkerState>()) {
  engine.join(*state_);
}
Worker::Worker(Worker&&) noexcept = default;
Worker::~Worker() {
  if (state_) engine_->leave(*state_);
}

std::uint64_t Worker::clock() const { return state_->clock; }
void Worker::advance() { engine_->advance(*state_); }

void Worker::intent(std::size_t table, std::span<const Key> keys, std::uint64_t from,
                    std::uint64_t until) {
  checked_table(*engine_, table, keys);
  if (from > until) fail<OptionError>("an intent from {} cannot end at {}", from, until);
  if (from < until) engine_->intend(*state_, table, keys, from, until);
}

std::vector<Key> Worker::prepare_sample(std::size_t table, const Distribution& distribution,
                                        std::size_t count, std::uint64_t seed, std::uint64_t from,
                                        std::uint64_t until) {
  std::vector<Key> keys(count);
  distribution.draw(keys, seed);
  intent(table, keys, from, until);
  return keys;
}

Lease Worker::lease(std::size_t table, std::span<const Key> keys) {
  checked_table(*engine_, table, keys);
  Lease lease(std::make_unique<LeaseState>(LeaseState{*engine_, *state_, table, keys}));
  engine_->open(*lease.state_);
  return lease;
}

Ticket Worker::pull(std::size_t table, std::span<const Key> keys) {
  return start(*engine_, *state_, {Operation::kPull, table, keys});
}

Ticket Worker::push(std::size_t table, std::span<const Key> keys, std::span<const float> values) {
  return start(*engine_, *state_, {Operation::kPush, table, keys, values});
}

Ticket Worker::set(std::size_t table, std::span<const Key> keys, std::span<const float> values) {
  return start(*engine_, *state_, {Operation::kSet, table, keys, values});
}

std::vector<float> Worker::wait(const Ticket& ticket) {
  if (!ticket) return {};
  engine_->wait(*state_, *ticket);
  return std::move(ticket->result);
}

Store::Store(const Group& group, const std::vector<TableOptions>& tables,
             const StoreOptions& options) {
  check_settings(tables, options);
  const Policy policy = choose_policy(tables, options, group.size());
  check_agreement(group, tables, policy);
  engine_ = group.size() == 1 ? make_solo_engine(tables, policy.placement)
                              : make_cluster_engine(group, tables, policy);
}

Store::~Store() = default;

Worker Store::worker() const { return Worker(*engine_); }
void Store::barrier() const { engine_->sync(false); }
void Store::flush() const { engine_->sync(true); }
Placement Store::placement() const { return engine_->placement(); }
Traffic Store::traffic() const { return engine_->traffic(); }

Presence Store::presence(std::size_t table, Key key) const {
  checked_table(*engine_, table, {&key, 1});
  return engine_->presence(table, key);
}

}  // namespace firth
