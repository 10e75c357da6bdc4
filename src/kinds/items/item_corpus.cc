#include "kinds/items/item_corpus.h"

#include "corpus/joint_selection.h"
#include "corpus/text_partition.h"
#include "kinds/items/user_events.h"

namespace firth {
namespace {

template <class Visit>
void for_each_user(std::span<const Event> events, Visit visit) {
  while (!events.empty()) {
    const auto end = std::ranges::upper_bound(events, events[0].user, {}, &Event::user);
    visit(events.first(end - events.begin()));
    events = {end, events.end()};
  }
}

}  // namespace

Corpus read_items(std::span<const Path> inputs, const ItemOptions& options, double gap,
                  const WordFilter& filter, const ReadContext& place) {
  const Stopwatch stopwatch;
  const Communicator comm(place.group);
  RowTally tally(place.monitor);
  Events read = read_events(divide_tables(inputs, options.encoding, comm), options, tally, comm);
  merge_scans(tally.scan, comm);
  tally.report_warnings();
  const UserEvents users(std::move(read), tally.scan.words.size(), comm);
  const std::span<const Event> events = users.events();
  const auto holds_out = [&](std::span<const Event> own) {
    return options.hold_out && own.size() > 1;
  };
  std::vector<Id> last_items;
  for_each_user(events, [&](std::span<const Event> own) {
    if (holds_out(own)) last_items.push_back(own.back().item);
  });
  users.uncount(last_items, tally.scan.words.counts);
  Selection selection = select_by_hash(tally.scan.words, {}, filter, comm);
  const std::vector<Id> ids = users.translate(std::move(selection.new_ids));

  Corpus corpus{.text = EncodedText(File::scratch(place.scratch))};
  Account& account = corpus.account = tally.scan.account;
  std::vector<Id> text;
  std::uint64_t& longest = account.events["longest_sequence"];
  std::uint64_t& sequences = account.events["sequences"];
  for_each_user(events, [&](std::span<const Event> own) {
    const std::size_t kept = own.size() - (holds_out(own) ? 1 : 0);
    for (std::size_t i = 0, start = text.size(); i < kept; ++i) {
      if (ids[own[i].item] != kDropped) text.push_back(ids[own[i].item]);
      if (i + 1 < kept && own[i + 1].time - own[i].time <= gap) continue;
      // An item learns nothing from meeting only itself.
      if (std::adjacent_find(text.begin() + start, text.end(), std::not_equal_to()) == text.end())
        text.resize(std::min(text.size(), start + 1));
      longest = std::max<std::uint64_t>(longest, text.size() - start);
      ++sequences;
      text.push_back(kEndOfRecord);
      start = text.size();
    }
    if (!holds_out(own)) return;
    for (const Event& event : own) corpus.held_out.push_back(ids[event.item]);
    corpus.held_out.push_back(kEndOfRecord);
  });
  comm.gather([&] { return Writer().list(std::exchange(corpus.held_out, {})).take(); },
              [&](Reader message) {
                std::ranges::copy(message.list<Id>(), std::back_inserter(corpus.held_out));
              });
  longest = std::ranges::max(comm.all_gather(longest));
  corpus.records = sequences = comm.all_reduce_sum(sequences);
  account.events["users"] =
      comm.all_reduce_sum<std::uint64_t>(events.empty() ? 0 : events.back().user + 1);
  account.vocabulary = selection.vocabulary.size();
  account.dropped = std::move(selection.dropped);

  File file = File::scratch(place.scratch);
  file.write(bytes_of(std::span(text)));
  corpus.text = EncodedText(std::move(file));
  corpus.sample = sample_text(corpus.text, selection.vocabulary.keys, {});
  if (comm.size() > 1)
    corpus.text = scatter_text(corpus.text, Split::kBetweenTokens, place.scratch, comm);
  corpus.vocabulary = std::move(selection.vocabulary);
  corpus.frequencies = std::move(selection.frequencies);
  corpus.sources = std::move(tally.scan.sources);
  account.seconds.read = stopwatch.seconds();
  return corpus;
}

}  // namespace firth
