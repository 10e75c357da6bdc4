// The C++ declarations that have been released. If this file does not compile, neither does some
// user's program. Never change or remove a check; additions to the API need no change here.
#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "firth/account.h"
#include "firth/docs.h"
#include "firth/error.h"
#include "firth/firth.h"
#include "firth/forecast.h"
#include "firth/group.h"
#include "firth/model.h"
#include "firth/monitor.h"
#include "firth/options.h"
#include "firth/scores.h"
#include "firth/store.h"
#include "firth/topics.h"
#include "firth/train.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"

namespace firth::released_api {

using std::function, std::optional, std::size_t, std::span, std::string, std::string_view;
using std::vector;
using I64 = std::int64_t;
using U64 = std::uint64_t;
using Paths = vector<Path>;
using Keys = span<const Key>;
using Counts = std::map<string, U64>;

template <class T, class Owner>
struct Field {
  size_t offset;
};

template <class T, class Owner>
constexpr Field<T, Owner> field(T Owner::* /*member*/, size_t offset) {
  return {offset};
}

// The fields may be set by name.
template <class S, class... T, class... Owner>
constexpr bool has(Field<T, Owner>... /*fields*/) {
  return std::copyable<S>;
}

// And by designated initialisers, which need the struct's own fields in their order.
template <class S, class... T>
constexpr bool has_in_order(Field<T, S>... fields) {
  return has<S>(fields...) && std::is_aggregate_v<S> &&
         std::ranges::is_sorted(std::array{fields.offset...});
}

// And by position, so new fields must come after them.
template <class S, class... T>
constexpr bool starts_with(Field<T, S>... fields) {
  size_t end = 0;
  const auto is_next = [&end](size_t offset, size_t size, size_t alignment) {
    return offset - std::exchange(end, offset + size) < alignment;
  };
  return has_in_order<S>(fields...) && (is_next(fields.offset, sizeof(T), alignof(T)) && ...) &&
         requires { S{std::declval<T>()...}; };
}

template <class... Enum>
constexpr bool count_from_zero(Enum... values) {
  int next = 0;
  return ((static_cast<int>(values) == next++) && ...);
}

// These pick one overload by its exact type.
template <class Signature>
constexpr bool is_function(Signature* /*function*/) {
  return true;
}

template <class Signature, class Owner>
constexpr bool is_method(Signature Owner::* /*method*/) {
  return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FIELD(name, ...) field<__VA_ARGS__>(&S::name, offsetof(S, name))
#define STRUCT(Struct, check, ...) \
  static_assert([] {               \
    using S = Struct;              \
    return check<S>(__VA_ARGS__);  \
  }())
#define FUNCTION(name, ...) static_assert(is_function<__VA_ARGS__>(&firth::name))
#define METHOD(name, ...) static_assert(is_method<__VA_ARGS__>(&name))
// NOLINTEND(bugprone-macro-parentheses)

// Enumerators.
static_assert(count_from_zero(Progress::Stage::kReading, Progress::Stage::kTraining,
                              Progress::Stage::kSampling, Progress::Stage::kInferring));
static_assert(count_from_zero(Tokenizer::kWords, Tokenizer::kWhitespace));
static_assert(count_from_zero(WordMethod::kSkipgram, WordMethod::kCbow));
static_assert(count_from_zero(DocMethod::kDbow, DocMethod::kDm));
static_assert(count_from_zero(GraphMethod::kDeepwalk, GraphMethod::kNode2vec, GraphMethod::kLine));
static_assert(count_from_zero(Order::kFirst, Order::kSecond, Order::kBoth));
static_assert(count_from_zero(Optimizer::kSgd, Optimizer::kAdagrad));
static_assert(count_from_zero(Device::kCpu, Device::kCuda));
static_assert(count_from_zero(Placement::kAuto, Placement::kAdaptive, Placement::kReplicate,
                              Placement::kRelocate, Placement::kStatic, Placement::kColumns));
static_assert(count_from_zero(Sampling::kExact, Sampling::kPooled, Sampling::kLocal));
static_assert(count_from_zero(InputFormat::kLines, InputFormat::kFiles, InputFormat::kCsv,
                              InputFormat::kTsv, InputFormat::kJsonl, InputFormat::kUci,
                              InputFormat::kLdaC, InputFormat::kMatrixMarket, InputFormat::kIds));
static_assert(count_from_zero(GraphFormat::kEdges, GraphFormat::kAdjacency));
static_assert(count_from_zero(DateOrder::kDayFirst, DateOrder::kMonthFirst));
static_assert(count_from_zero(Merge::kSum, Merge::kDamped));
static_assert(count_from_zero(Presence::kAbsent, Presence::kReplica, Presence::kRelocated));

// Fields.
STRUCT(Traffic, starts_with, FIELD(bytes_sent, U64), FIELD(accesses, U64),
       FIELD(local_accesses, U64), FIELD(relocations, U64), FIELD(replicas, U64),
       FIELD(seconds_waiting, double));
STRUCT(Account, has_in_order, FIELD(bytes, U64), FIELD(records, U64), FIELD(tokens, U64),
       FIELD(vocabulary, U64), FIELD(dropped, Counts), FIELD(undecodable, U64), FIELD(phrases, U64),
       FIELD(joined, U64), FIELD(finished, bool), FIELD(seconds, Account::Seconds),
       FIELD(untrained, U64), FIELD(predictions, U64), FIELD(loss, vector<double>),
       FIELD(graph, Counts), FIELD(events, Counts), FIELD(held_out, std::map<string, double>),
       FIELD(empty_records, U64), FIELD(sweeps, U64), FIELD(log_likelihood, vector<double>),
       FIELD(traced_sweeps, vector<U64>), FIELD(ranks, U64), FIELD(placement, string),
       FIELD(traffic, Traffic));
STRUCT(Account::Seconds, starts_with, FIELD(read, double), FIELD(train, double),
       FIELD(total, double));
STRUCT(SampleToken, starts_with, FIELD(key, string), FIELD(kept, bool));
STRUCT(Forecast, starts_with, FIELD(account, Account), FIELD(sample, vector<vector<SampleToken>>),
       FIELD(peak_bytes, U64), FIELD(model_bytes, U64), FIELD(seconds, double));
STRUCT(Query, starts_with, FIELD(plus, vector<string>), FIELD(minus, vector<string>),
       FIELD(vector, vector<float>));
STRUCT(Neighbour, starts_with, FIELD(key, string), FIELD(score, float));
STRUCT(Progress, starts_with, FIELD(stage, Progress::Stage), FIELD(fraction, optional<double>),
       FIELD(seconds_left, optional<double>), FIELD(tokens_per_second, double),
       FIELD(epochs_done, I64), FIELD(epochs, I64), FIELD(loss, optional<double>),
       FIELD(log_likelihood, optional<double>));
STRUCT(Monitor, starts_with, FIELD(on_progress, function<bool(const Progress&)>),
       FIELD(on_warning, function<void(const string&)>),
       FIELD(on_epoch, function<bool(const Progress&, const function<Model()>& model)>));
STRUCT(InputOptions, has_in_order, FIELD(input_format, optional<InputFormat>),
       FIELD(encoding, string), FIELD(text_column, string), FIELD(id_column, string),
       FIELD(vocab, Path));
STRUCT(TextOptions, has_in_order, FIELD(tokenizer, optional<Tokenizer>),
       FIELD(min_count, optional<I64>), FIELD(max_vocab, optional<I64>),
       FIELD(max_tokens, optional<I64>), FIELD(stop_words, string), FIELD(phrases, bool));
static_assert(std::derived_from<TextOptions, InputOptions>);
STRUCT(StartOptions, starts_with, FIELD(seed, I64), FIELD(deterministic, bool), FIELD(init, Path));
STRUCT(VectorOptions, has_in_order, FIELD(dim, optional<I64>), FIELD(window, I64),
       FIELD(negative, optional<I64>), FIELD(negative_power, double), FIELD(hierarchical, bool),
       FIELD(subsample, optional<double>), FIELD(epochs, I64), FIELD(rate, optional<double>),
       FIELD(optimizer, optional<Optimizer>), FIELD(sampling, Sampling));
STRUCT(WordOptions, has_in_order, FIELD(method, WordMethod));
static_assert(std::derived_from<WordOptions, TextOptions> &&
              std::derived_from<WordOptions, StartOptions> &&
              std::derived_from<WordOptions, VectorOptions>);
STRUCT(DocOptions, has, FIELD(method, DocMethod), FIELD(train_words, bool));
static_assert(std::derived_from<DocOptions, TextOptions> &&
              std::derived_from<DocOptions, StartOptions> &&
              std::derived_from<DocOptions, VectorOptions>);
STRUCT(InferOptions, has_in_order, FIELD(seed, I64), FIELD(threads, optional<I64>),
       FIELD(device, Device));
static_assert(std::derived_from<InferOptions, InputOptions>);
STRUCT(GraphOptions, has, FIELD(method, GraphMethod), FIELD(input_format, optional<GraphFormat>),
       FIELD(encoding, string), FIELD(directed, bool), FIELD(weighted, bool),
       FIELD(walks, optional<I64>), FIELD(walk_length, optional<I64>), FIELD(p, optional<double>),
       FIELD(q, optional<double>), FIELD(order, optional<Order>),
       FIELD(edge_samples, optional<I64>), FIELD(hold_out, bool));
static_assert(std::derived_from<GraphOptions, StartOptions> &&
              std::derived_from<GraphOptions, VectorOptions>);
STRUCT(ItemOptions, has, FIELD(encoding, string), FIELD(user_column, string),
       FIELD(item_column, string), FIELD(time_column, string),
       FIELD(date_order, optional<DateOrder>), FIELD(gap, string), FIELD(min_count, I64),
       FIELD(max_vocab, optional<I64>), FIELD(hold_out, bool));
static_assert(std::derived_from<ItemOptions, StartOptions> &&
              std::derived_from<ItemOptions, VectorOptions>);
STRUCT(TopicOptions, has_in_order, FIELD(topics, optional<I64>), FIELD(sweeps, I64),
       FIELD(alpha, optional<double>), FIELD(beta, optional<double>), FIELD(fixed_priors, bool),
       FIELD(max_doc_share, optional<double>), FIELD(staleness, optional<I64>),
       FIELD(hold_out, bool));
static_assert(std::derived_from<TopicOptions, TextOptions> &&
              std::derived_from<TopicOptions, StartOptions>);
STRUCT(ReportOptions, has_in_order, FIELD(by, string), FIELD(analogies, Path), FIELD(pairs, Path),
       FIELD(labels, Path), FIELD(threads, optional<I64>));
static_assert(std::derived_from<ReportOptions, InputOptions>);
STRUCT(SearchOptions, starts_with, FIELD(top, I64), FIELD(among, Path),
       FIELD(threads, optional<I64>));
STRUCT(ExportOptions, starts_with, FIELD(table, string), FIELD(neighbours, SearchOptions));
STRUCT(RunOptions, starts_with, FIELD(output, Path), FIELD(threads, optional<I64>),
       FIELD(checkpoint, Path), FIELD(checkpoint_every, string), FIELD(keep_epochs, bool),
       FIELD(max_time, string), FIELD(scratch, Path), FIELD(placement, optional<Placement>),
       FIELD(look_ahead, optional<I64>), FIELD(device, optional<Device>));
STRUCT(AnalogyScore, starts_with, FIELD(section, string), FIELD(questions, U64),
       FIELD(covered, U64), FIELD(correct, U64), FIELD(accuracy, optional<double>));
STRUCT(AnalogyScores, starts_with, FIELD(total, AnalogyScore),
       FIELD(sections, vector<AnalogyScore>));
STRUCT(PairScore, starts_with, FIELD(pairs, U64), FIELD(covered, U64),
       FIELD(spearman, optional<double>), FIELD(pearson, optional<double>));
STRUCT(LabelScore, starts_with, FIELD(keys, U64), FIELD(covered, U64), FIELD(labels, U64),
       FIELD(micro_f1, optional<double>), FIELD(macro_f1, optional<double>));
STRUCT(Coherence, starts_with, FIELD(npmi, double), FIELD(umass, double), FIELD(words, U64),
       FIELD(missing_words, U64), FIELD(exclusivity, double));
STRUCT(TopicScores, starts_with, FIELD(topics, vector<Coherence>), FIELD(tokens, U64),
       FIELD(tokens_known, U64), FIELD(tokens_scored, U64), FIELD(perplexity, optional<double>));
STRUCT(TableOptions, starts_with, FIELD(rows, size_t), FIELD(width, size_t), FIELD(merge, Merge),
       FIELD(compact, bool), FIELD(state_columns, size_t), FIELD(steps_per_use, size_t),
       FIELD(initial, function<void(Key, span<float>)>));
STRUCT(StoreOptions, starts_with, FIELD(placement, Placement),
       FIELD(ticks_per_round, optional<size_t>), FIELD(staleness, optional<size_t>));
STRUCT(TopicWord, starts_with, FIELD(key, string), FIELD(probability, double));
STRUCT(TopicSummary, starts_with, FIELD(share, double), FIELD(frequent, vector<TopicWord>),
       FIELD(distinctive, vector<TopicWord>));
STRUCT(Proportions, starts_with, FIELD(of_topic, vector<double>), FIELD(empty, bool));

// Signatures.
METHOD(DocModel::infer, vector<float>(string_view, I64) const);
METHOD(DocModel::infer_to,
       Account(const Paths&, const Path&, const InferOptions&, const Monitor&) const);
METHOD(FileError::code, std::error_code() const);
FUNCTION(Group::world, Group());
FUNCTION(Group::run_as_threads, void(size_t, const function<void(const Group&)>&));
METHOD(Group::rank, size_t() const);
METHOD(Group::size, size_t() const);
METHOD(Group::together, void(const function<void()>&) const);
METHOD(Model::kind, const string&() const);
METHOD(Model::account, const Account&() const);
METHOD(Model::size, size_t() const);
METHOD(Model::key, string_view(size_t) const);
METHOD(Model::count, U64(size_t) const);
METHOD(Model::find, optional<size_t>(string_view) const);
METHOD(Model::verify, void() const);
METHOD(Model::save, void(const Path&) const);
METHOD(Model::export_to,
       void(const Path&, string_view, const ExportOptions&, const Monitor&) const);
METHOD(Model::report, void(const Path&, const Paths&, const ReportOptions&, const Monitor&) const);
METHOD(VectorModel::dim, size_t() const);
METHOD(VectorModel::vectors, span<const float>() const);
METHOD(VectorModel::operator[], span<const float>(string_view) const);
METHOD(VectorModel::is_trained, bool(size_t) const);
METHOD(VectorModel::similar, vector<Neighbour>(string_view, size_t) const);
METHOD(VectorModel::similar,
       vector<vector<Neighbour>>(span<const Query>, const SearchOptions&, const Monitor&) const);
METHOD(VectorModel::score_analogies,
       AnalogyScores(const Path&, size_t, optional<I64>, const Monitor&) const);
METHOD(VectorModel::score_pairs, PairScore(const Path&, const Monitor&) const);
METHOD(VectorModel::score_labels, LabelScore(const Path&, optional<I64>, const Monitor&) const);
METHOD(Lease::base, float*() const);
METHOD(Lease::stride, size_t() const);
METHOD(Lease::slots, span<const std::uint32_t>() const);
METHOD(Lease::operator[], span<float>(size_t) const);
METHOD(Distribution::draw, void(span<Key>, U64, size_t) const);
METHOD(Worker::clock, U64() const);
METHOD(Worker::advance, void());
METHOD(Worker::intent, void(size_t, Keys, U64, U64));
METHOD(Worker::prepare_sample, vector<Key>(size_t, const Distribution&, size_t, U64, U64, U64));
METHOD(Worker::lease, Lease(size_t, Keys));
METHOD(Worker::pull, Ticket(size_t, Keys));
METHOD(Worker::push, Ticket(size_t, Keys, span<const float>));
METHOD(Worker::set, Ticket(size_t, Keys, span<const float>));
METHOD(Worker::wait, vector<float>(const Ticket&));
METHOD(Store::worker, Worker() const);
METHOD(Store::barrier, void() const);
METHOD(Store::flush, void() const);
METHOD(Store::placement, Placement() const);
METHOD(Store::presence, Presence(size_t, Key) const);
METHOD(Store::traffic, Traffic() const);
METHOD(TopicModel::topics, size_t() const);
METHOD(TopicModel::alpha, span<const double>() const);
METHOD(TopicModel::beta, double() const);
METHOD(TopicModel::summarize, vector<TopicSummary>(size_t) const);
METHOD(TopicModel::documents, size_t() const);
METHOD(TopicModel::document, Proportions(size_t) const);
METHOD(TopicModel::document_id, string(size_t) const);
METHOD(TopicModel::infer, Proportions(string_view) const);
METHOD(TopicModel::infer_to,
       Account(const Paths&, const Path&, const InferOptions&, const Monitor&) const);
METHOD(TopicModel::score, TopicScores(const Paths&, const InferOptions&, const Monitor&) const);
FUNCTION(train_words,
         VectorModel(const Paths&, const WordOptions&, const RunOptions&, const Monitor&));
FUNCTION(train_docs, DocModel(const Paths&, const DocOptions&, const RunOptions&, const Monitor&));
FUNCTION(train_graph,
         VectorModel(const Paths&, const GraphOptions&, const RunOptions&, const Monitor&));
FUNCTION(train_items,
         VectorModel(const Paths&, const ItemOptions&, const RunOptions&, const Monitor&));
FUNCTION(train_topics,
         TopicModel(const Paths&, const TopicOptions&, const RunOptions&, const Monitor&));
FUNCTION(compare_topics, vector<TopicModel>(const Paths&, const vector<I64>&, const TopicOptions&,
                                            const RunOptions&, const Monitor&));
FUNCTION(resume, Model(const Path&, const RunOptions&, const Monitor&));
FUNCTION(train, optional<Model>(const Group&, const Paths&, const ModelOptions&, const RunOptions&,
                                const Monitor&));
FUNCTION(resume, optional<Model>(const Group&, const Path&, const RunOptions&, const Monitor&));
FUNCTION(dry_run, Forecast(const Group&, const Paths&, const ModelOptions&, const RunOptions&,
                           const Monitor&));
FUNCTION(write_vocabulary,
         Account(const Paths&, const Path&, const TextOptions&, optional<I64>, const Monitor&));
FUNCTION(import_vectors, VectorModel(const Path&, const Path&, const Monitor&));
METHOD(Traffic::operator+=, Traffic&(const Traffic&));

// The shortest calls. With the signatures above, they pin every default argument's presence.
static_assert(requires(const Paths& inputs, const Path& path, const Group& group,
                       const TopicOptions& topics, const ModelOptions& any,
                       const vector<I64>& numbers) {
  firth::train_words(inputs);
  firth::train_docs(inputs);
  firth::train_graph(inputs);
  firth::train_items(inputs);
  firth::train_topics(inputs, topics);
  firth::compare_topics(inputs, numbers);
  firth::resume(path);
  firth::train(group, inputs, any);
  firth::resume(group, path);
  firth::dry_run(group, inputs, any);
  firth::write_vocabulary(inputs, path);
  firth::import_vectors(path);
});
static_assert(requires(const Model& model, const VectorModel& vectors, const DocModel& docs,
                       const TopicModel& topics, const Paths& inputs, const Path& path,
                       const vector<Query>& queries, const Distribution& distribution,
                       span<Key> keys) {
  model.export_to(path, "npy");
  model.report(path);
  vectors.similar("key");
  vectors.similar(queries);
  vectors.score_analogies(path);
  vectors.score_pairs(path);
  vectors.score_labels(path);
  docs.infer("text");
  docs.infer_to(inputs, path);
  topics.summarize();
  topics.infer("text");
  topics.infer_to(inputs, path);
  topics.score();
  distribution.draw(keys, 1);
});

// Calls that leave a type to be inferred from braces, which a new overload could make ambiguous.
static_assert(requires(const Group& group) {
  firth::train_words({"a.txt"}, {}, {}, {});
  firth::train_docs({"a.txt"}, {}, {}, {});
  firth::train_graph({"a.txt"}, {}, {}, {});
  firth::train_items({"a.txt"}, {}, {}, {});
  firth::train_topics({"a.txt"}, {}, {}, {});
  firth::resume("checkpoint", {}, {});
  firth::train(group, {"a.txt"}, WordOptions(), {}, {});
});

// Constructors and bases.
template <class T, class Base>
constexpr bool kIsModel =
    std::derived_from<T, Base> && std::copyable<T> && std::constructible_from<T, const Path&> &&
    std::constructible_from<T, const char*> && std::constructible_from<T, Model>;
static_assert(kIsModel<Model, Model> && kIsModel<VectorModel, Model>);
static_assert(kIsModel<DocModel, VectorModel> && kIsModel<TopicModel, Model>);

template <class... T>
constexpr bool kAreErrors =
    ((std::derived_from<T, Error> && std::copyable<T> && std::constructible_from<T, string> &&
      std::constructible_from<T, const char*>) &&
     ...);
static_assert(
    kAreErrors<Error, OptionError, FileError, MemoryError, DataError, KeyError, Interrupted>);
static_assert(std::derived_from<Error, std::runtime_error>);
static_assert(std::constructible_from<FileError, string, std::error_code>);

static_assert(std::constructible_from<Group> && std::copyable<Group>);
static_assert(std::copyable<Distribution>);
static_assert(std::constructible_from<Distribution, const Group&, span<const double>>);
static_assert(std::constructible_from<Distribution, const Group&, span<const double>, Sampling>);
static_assert(std::constructible_from<Store, const Group&, const vector<TableOptions>&>);
static_assert(
    std::constructible_from<Store, const Group&, const vector<TableOptions>&, const StoreOptions&>);
static_assert(std::is_nothrow_move_constructible_v<Lease> &&
              std::is_nothrow_move_constructible_v<Worker>);

// Aliases and constants.
template <class... T>
constexpr bool kAreModelOptions =
    ((std::default_initializable<T> && std::convertible_to<T, ModelOptions> &&
      requires(ModelOptions any) { std::get<T>(any); }) &&
     ...);
static_assert(kAreModelOptions<WordOptions, DocOptions, GraphOptions, ItemOptions, TopicOptions>);
static_assert(std::same_as<Path, std::filesystem::path> && std::same_as<Key, std::uint32_t>);
static_assert(std::regular<Ticket> && std::constructible_from<bool, Ticket>);
static_assert(std::same_as<decltype(ItemOptions::kWholeSequence), const I64> &&
              ItemOptions::kWholeSequence == -1);

#undef FIELD
#undef STRUCT
#undef FUNCTION
#undef METHOD

}  // namespace firth::released_api

#pragma GCC diagnostic pop
