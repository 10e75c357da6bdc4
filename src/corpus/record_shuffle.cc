#include "corpus/record_shuffle.h"

#include <algorithm>

#include "base/interruption.h"
#include "platform/large_vector.h"

namespace firth {

RecordShuffle::RecordShuffle(std::uint64_t ids, std::uint64_t seed, const Path& scratch,
                             const Communicator& comm, std::uint64_t pile_ids)
    : comm_(comm),
      random_(seed, Stream::kNodeOrder, comm.rank()),
      spool_(File::scratch(scratch)),
      piles_(ids / (pile_ids * comm.size()) + 1),
      waiting_(piles_.size() * comm.size()),
      pile_ids_(pile_ids) {
  if (waiting_.size() == 1) reserve_large(waiting_[0], ids + ids / 8);
}

// A rank that has finished adding still joins the others' exchanges, in `finish`.
void RecordShuffle::add(std::span<const Id> record) {
  std::vector<Id>& pile = waiting_[random_.below(waiting_.size())];
  pile.insert(pile.end(), record.begin(), record.end());
  waiting_ids_ += record.size();
  if (waiting_ids_ >= pile_ids_ && comm_.any(true)) exchange();
}

void RecordShuffle::exchange() {
  waiting_ids_ = 0;
  if (comm_.size() == 1) {
    for (std::size_t pile = 0; pile < piles_.size(); ++pile)
      spool(std::exchange(waiting_[pile], {}), piles_[pile]);
    return;
  }
  std::vector<Writer> messages(comm_.size());
  for (std::size_t pile = 0; pile < waiting_.size(); ++pile)
    messages[pile / piles_.size()].list(std::exchange(waiting_[pile], {}));
  for (const std::string& message : comm_.all_to_all(messages)) {
    Reader lists(message);
    for (std::vector<Range>& pile : piles_) spool(lists.list<Id>(), pile);
  }
}

void RecordShuffle::spool(std::span<const Id> ids, std::vector<Range>& pile) {
  if (ids.empty()) return;
  spool_.write_at(spooled_ * sizeof(Id), bytes_of(ids));
  pile.push_back({spooled_, spooled_ + ids.size()});
  spooled_ += ids.size();
}

void RecordShuffle::finish(const std::function<void(std::span<const Id>)>& visit) {
  const bool in_memory = waiting_.size() == 1 && spooled_ == 0;
  while (!in_memory && comm_.any(waiting_ids_ > 0)) exchange();
  std::vector<Id> ids;
  std::vector<std::span<const Id>> records;
  for (const std::vector<Range>& pile : piles_) {
    Interruption::point();
    ids.clear();
    if (in_memory) ids.swap(waiting_[0]);
    for (const Range stretch : pile) {
      reserve_large(ids, ids.size() + stretch.size());
      ids.resize(ids.size() + stretch.size());
      spool_.read_at(stretch.first, std::span(ids).last(stretch.size()));
    }
    records.clear();
    for (auto start = ids.begin(); start != ids.end(); start += records.back().size())
      records.emplace_back(start, std::find(start, ids.end(), kEndOfRecord) + 1);
    random_.shuffle(records);
    for (const std::span<const Id> record : records) visit(record);
  }
}

}  // namespace firth
