// Each user's events in order of time. A recommender keeps them in its file, so that it can serve
// its users by their ids, and be updated with only the new events.
#pragma once

#include "embed/examples/baskets.h"
#include "formats/events.h"
#include "model/model_file.h"

namespace firth {

using History = std::vector<UserEvent>;

// A user's events with one time are a basket, which has each item once and by rising number.
// Without a column of times, a user's baskets have the times 0, 1, 2 and so on.
struct EventLog {
  Vocabulary users;  // With their numbers of events.
  std::vector<std::uint64_t> offsets = {0};
  std::vector<UserEvent> events;

  std::size_t size() const { return offsets.size() - 1; }
  std::span<const UserEvent> operator[](std::size_t user) const {
    return std::span(events).subspan(offsets[user], offsets[user + 1] - offsets[user]);
  }
  void add(std::string_view user, std::span<const UserEvent> history);
  void renumber(std::span<const Id> new_items, std::size_t threads);
  // Runs of users, each with enough events to be worth a thread's turn.
  std::vector<Range> parts() const;

  // With `state`, only what a checkpoint needs beside those. The log must outlive the draft.
  void add_tensors(ModelDraft& draft, bool state) const;
};

inline bool is_guest(std::string_view user) { return user.starts_with(kGuestMark); }

// Users come in the given `order`, or else keep theirs. A basket's events all take the time of its
// first.
EventLog group_by_user(Events read, std::size_t threads = 1, std::vector<Id> order = {});

// Puts each basket's items in order, and makes one event of an item's several.
void make_baskets(History& history);
std::span<const UserEvent> last_basket(std::span<const UserEvent> history);

// A user's earlier history and newer events as one. Events that both have count once, as they are
// in `known`. Events without times follow the known ones, unless they begin with all of those.
History merged(std::span<const UserEvent> known, History added, bool timed);

// The log in a model's file. Items from the model's size on were too rare to get vectors.
class StoredLog {
 public:
  static bool is_in(const ModelFile& model);
  explicit StoredLog(const ModelFile& model);

  const StoredKeys& users() const { return users_; }
  const StoredKeys& rare_items() const { return rare_; }
  std::size_t events() const { return items_.size(); }
  // No event is fresh, unless a checkpoint is being resumed.
  History operator[](std::size_t user) const { return history(user, false); }
  EventLog to_resume() const;

 private:
  History history(std::size_t user, bool resuming) const;

  const ModelFile& model_;
  StoredKeys users_;
  StoredKeys rare_;
  TensorView<std::uint64_t> offsets_;
  TensorView<Id> items_;
  TensorView<double> times_;
  TensorView<float> weights_;
  TensorView<std::uint8_t> fresh_;
};

inline const std::string kRareItemsPrefix = "rare.";

}  // namespace firth
