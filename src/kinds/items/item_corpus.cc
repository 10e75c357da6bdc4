#include "kinds/items/item_corpus.h"

#include <bit>

#include "corpus/joint_selection.h"
#include "corpus/text_partition.h"
#include "kinds/items/gathered_events.h"
#include "kinds/items/item_data.h"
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

// The number of a user's events before the last basket.
std::size_t before_last_basket(std::span<const Event> own) {
  return std::ranges::lower_bound(own, own.back().time, {}, &Event::time) - own.begin();
}

// Events with one time are a set, so the order that the table gave them, which is often that of the
// items' codes, must not be learned. The random one depends only on the basket.
void shuffle_baskets(std::span<Event> events, std::span<const Id> item_hashes) {
  while (!events.empty()) {
    const auto end = std::ranges::find_if(events, [&](const Event& event) {
      return event.user != events[0].user || event.time != events[0].time;
    });
    const std::span basket(events.begin(), end);
    events = {end, events.end()};
    if (basket.size() == 1) continue;
    std::ranges::sort(basket, {}, [&](const Event& event) { return item_hashes[event.item]; });
    std::uint64_t contents = 0;
    for (const Event& event : basket) contents += item_hashes[event.item];
    Random(contents, Stream::kNodeOrder, std::bit_cast<std::uint64_t>(basket[0].time))
        .shuffle(basket);
  }
}

}  // namespace

Corpus read_items(std::span<const Path> inputs, const ItemOptions& options, double gap,
                  const WordFilter& filter, const ReadContext& place, const ModelFile* init) {
  const Stopwatch stopwatch;
  const Communicator comm(place.group);
  RowTally tally(place.monitor, place.threads);
  Events read = read_events(divide_tables(inputs, options.encoding, comm), options, tally, comm);
  merge_scans(tally.scan, comm);
  tally.report_warnings();
  std::vector<std::string> names = std::move(read.names);
  KeyTable named = comm.any(!names.empty()) ? tally.scan.words.keys : KeyTable();
  gather_names(named, names, comm);

  // Without times, each event is a basket of its own, unless the users are baskets.
  const bool in_order = !read.timed && !comm.any(read.users_are_baskets);
  UserEvents users(std::move(read), tally.scan.words.size(), comm);
  const std::span<Event> events = users.events();
  for (std::size_t i = 0; i < events.size() && in_order; ++i)
    events[i].time = static_cast<double>(i);
  std::vector<Id> hashes(tally.scan.words.size());
  for (Id item = 0; item < hashes.size(); ++item)
    hashes[item] = static_cast<Id>(hash(tally.scan.words.keys[item]));
  shuffle_baskets(events, users.translate(std::move(hashes)));

  // Each user's last basket, if it is not the only one. If all are, one item of each.
  bool by_basket = false;
  for_each_user(events, [&](auto own) { by_basket = by_basket || before_last_basket(own) > 0; });
  by_basket = comm.any(by_basket);
  const auto count_kept = [&](std::span<const Event> own) {
    const std::size_t rest = by_basket ? before_last_basket(own) : own.size() - 1;
    return options.hold_out && rest > 0 ? rest : own.size();
  };
  std::vector<Id> held_items;
  for_each_user(events, [&](std::span<const Event> own) {
    for (const Event& event : own.subspan(count_kept(own))) held_items.push_back(event.item);
  });
  users.uncount(held_items, tally.scan.words.counts);
  Selection selection = select_by_hash(tally.scan.words, {}, filter, comm);
  const std::vector<Id> ids = users.translate(std::move(selection.new_ids));

  Corpus corpus{.text = EncodedText(File::scratch(place.scratch))};
  Account& account = corpus.account = tally.scan.account;
  std::vector<Id> text;
  std::uint64_t& longest = account.events["longest_sequence"];
  std::uint64_t& sequences = account.events["sequences"];
  for_each_user(events, [&](std::span<const Event> own) {
    const std::size_t kept = count_kept(own);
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
    if (kept == own.size()) return;
    const std::size_t last = before_last_basket(own.first(kept));
    for (const auto part : {own.first(last), own.subspan(last, kept - last), own.subspan(kept)}) {
      for (const Event& event : part) corpus.held_out.push_back(ids[event.item]);
      corpus.held_out.push_back(kEndOfRecord);
    }
  });
  comm.gather([&] { return Writer().list(std::exchange(corpus.held_out, {})).take(); },
              [&](Reader message) {
                std::ranges::copy(message.list<Id>(), std::back_inserter(corpus.held_out));
              });
  if (!corpus.held_out.empty()) corpus.held_out.insert(corpus.held_out.begin(), kEndOfRecord);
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
  corpus.of_kind = std::make_shared<const ItemData>(
      ItemData{name_items(selection.vocabulary.keys, named, names, init)});
  corpus.vocabulary = std::move(selection.vocabulary);
  corpus.frequencies = std::move(selection.frequencies);
  corpus.sources = std::move(tally.scan.sources);
  account.seconds.read = stopwatch.seconds();
  return corpus;
}

}  // namespace firth
