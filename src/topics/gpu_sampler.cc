#include "topics/gpu_sampler.h"

#include <array>
#include <mutex>
#include <utility>

#include "base/interruption.h"
#include "base/workers.h"
#include "gpu/width.h"

namespace firth {
namespace {

constexpr std::size_t kGibbsWarpsPerMultiprocessor = 32;
// Warps see each other's changes late, so only a small share of the tokens may be under way.
constexpr std::size_t kTokensPerWarp = 16 * gpu::kPiece;
// With more, shared memory would have no room for all those warps, so their weights go in global
// memory. The multiprocessor's cache, which is the same storage, then holds what it can of them.
constexpr std::size_t kMostSharedTopics = 1024;
constexpr std::size_t kLeastChunkBytes = 1 << 14;

}  // namespace

GpuSampler::GpuSampler(const EncodedText& text, std::size_t vocabulary, std::size_t topics,
                       std::size_t threads, std::shared_ptr<gpu::Device> device)
    : Chain(topics, vocabulary, Group()),
      text_(text),
      threads_(threads),
      lengths_(document_lengths(text)),
      memory_(std::move(device)),
      warps_(gpu::choose_warps(memory_.device(), kGibbsWarpsPerMultiprocessor,
                               text.size() / kTokensPerWarp)),
      job_{.topics = static_cast<std::uint32_t>(topics),
           .word_counts = memory_.allocate<std::int32_t>(vocabulary * topics),
           .totals = memory_.allocate<std::uint64_t>(topics),
           .scratch = memory_.allocate<float>(topics > kMostSharedTopics ? warps_ * topics : 0),
           .claimed = memory_.allocate<std::uint32_t>(1)},
      alpha_(memory_.allocate<float>(topics)) {
  job_.alpha = alpha_;
  const std::size_t whole =
      most_chunk_bytes(lengths_.size(), text.size() - lengths_.size(), vocabulary);
  const std::size_t room = memory_.bytes_left();
  state_.chunks = make_word_runs(text, lengths_, vocabulary, topics,
                                 whole <= room ? whole : std::max(room / 2, kLeastChunkBytes));
  // Chunks take turns in two buffers, unless each can have its own.
  buffers_.resize(whole <= room ? state_.chunks.size()
                                : std::min<std::size_t>(state_.chunks.size(), 2));
  for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
    std::size_t bytes = 0;
    for (std::size_t chunk = buffer; chunk < state_.chunks.size(); chunk += buffers_.size())
      bytes = std::max(bytes, state_.chunks[chunk].bytes());
    buffers_[buffer].memory = memory_.allocate<std::byte>(bytes);
  }
  memory_.check(advice("use fewer --topics or a smaller --max-vocab"));
  state_.word_counts.resize(vocabulary * topics);
  state_.totals.resize(topics);
}

// The host has a copy of all that the device holds, and a chunk's words while it sorts them.
std::uint64_t GpuSampler::host_bytes(std::uint64_t documents, std::uint64_t tokens,
                                     std::size_t vocabulary, std::size_t topics) {
  return vocabulary * topics * sizeof(std::int32_t) +
         most_chunk_bytes(documents, tokens, vocabulary) + tokens * sizeof(Id);
}

void GpuSampler::begin(const InitialState& state) {
  const auto count = [this](Id word, Topic topic, std::int32_t tokens) {
    state_.word_counts[word * topics() + topic] += tokens;
    state_.totals[topic] += tokens;
  };
  for (Id word = 0; word < vocabulary(); ++word) {
    const WordTopics row = state.counts_of(word);
    for (std::size_t i = 0; i < row.topics.size(); ++i) count(word, row.topics[i], row.counts[i]);
  }
  auto chunk = state_.chunks.begin();
  std::size_t first_document = 0;
  for_each_document(text_, [&](std::size_t document, std::span<const Id> words) {
    while (document - first_document >= chunk->documents.size())
      first_document += (chunk++)->documents.size();
    const auto [first, length, row] = chunk->documents[document - first_document];
    const std::span<Topic> assignments = std::span(chunk->assignments).subspan(first, length);
    state.assign(document, words, assignments);
    for (std::size_t i = 0; i < length; ++i) {
      if (row != gpu::GibbsJob::kNoCounts)
        ++chunk->document_counts[row * topics() + assignments[i]];
      if (!state.counted) count(words[i], assignments[i], 1);
    }
  });
  memory_.upload(job_.word_counts, state_.word_counts);
  memory_.upload(reinterpret_cast<std::int64_t*>(job_.totals), state_.totals);
}

void GpuSampler::load(DeviceBuffer& buffer, std::size_t chunk) {
  if (buffer.chunk == chunk) return;
  unload(buffer);
  const WordRuns& source = state_.chunks[chunk];
  std::byte* next = buffer.memory;
  const auto place = [&]<class T>(const std::vector<T>& array) {
    auto* const at = reinterpret_cast<T*>(std::exchange(next, next + array.size() * sizeof(T)));
    memory_.upload(at, array);
    return at;
  };
  buffer.chunk = chunk;
  buffer.job = job_;
  buffer.job.documents = place(source.documents);
  buffer.job.tokens = place(source.tokens);
  buffer.job.runs = place(source.runs);
  buffer.job.document_counts = place(source.document_counts);
  buffer.job.assignments = place(source.assignments);
  buffer.job.run_count = source.runs.size();
  buffer.job.origin = source.origin;
}

void GpuSampler::unload(const DeviceBuffer& buffer) const {
  if (!buffer.chunk) return;
  memory_.download(state_.chunks[*buffer.chunk].assignments, buffer.job.assignments);
  memory_.download(state_.chunks[*buffer.chunk].document_counts, buffer.job.document_counts);
}

void GpuSampler::sweep(const Priors& priors, std::uint64_t seed, std::uint64_t number,
                       bool /*exchange*/, const std::function<void()>& meanwhile) {
  state_.current = false;
  memory_.upload(alpha_, std::vector<float>(priors.alpha.begin(), priors.alpha.end()));
  for (std::size_t chunk = 0; chunk < state_.chunks.size(); ++chunk) {
    DeviceBuffer& buffer = buffers_[chunk % buffers_.size()];
    load(buffer, chunk);  // While the chunk before it is sampled.
    buffer.job.beta = static_cast<float>(priors.beta + priors.smoothing);
    buffer.job.beta_sum = static_cast<float>(priors.beta * static_cast<double>(vocabulary()));
    buffer.job.seed = seed;
    buffer.job.sweep = number;
    memory_.device().wait();
    Interruption::point();
    memory_.upload(job_.claimed, std::array{0U});
    memory_.device().launch(buffer.job, warps_);
    if (meanwhile) meanwhile();
  }
  memory_.device().wait();
}

const GpuSampler::State& GpuSampler::fetched() const {
  if (state_.current) return state_;
  memory_.download(state_.word_counts, job_.word_counts);
  memory_.download(state_.totals, reinterpret_cast<const std::int64_t*>(job_.totals));
  for (const DeviceBuffer& buffer : buffers_) unload(buffer);
  state_.current = true;
  return state_;
}

void GpuSampler::for_each_topic_of_word(
    Id word, const std::function<void(Topic, std::int32_t)>& visit) const {
  const std::int32_t* const row = &fetched().word_counts[word * topics()];
  for (std::size_t k = 0; k < topics(); ++k) {
    if (row[k] != 0) visit(static_cast<Topic>(k), row[k]);
  }
}

void GpuSampler::stream_topics(const Sink& sink) const {
  for (const WordRuns& chunk : fetched().chunks) sink(bytes_of(std::span(chunk.assignments)));
}

void GpuSampler::add_documents(const WordRuns& chunk, Range which,
                               std::vector<Histogram>& by_topic) const {
  std::vector<std::uint32_t> tally(topics());
  for (const auto [first, length, row] :
       std::span(chunk.documents).subspan(which.first, which.size())) {
    if (row != gpu::GibbsJob::kNoCounts) {
      for (std::size_t k = 0; k < topics(); ++k)
        by_topic[k].add(chunk.document_counts[row * topics() + k]);
      continue;
    }
    const std::span<const Topic> assignments = std::span(chunk.assignments).subspan(first, length);
    for (const Topic k : assignments) ++tally[k];
    for (const Topic k : assignments) by_topic[k].add(std::exchange(tally[k], 0));
  }
}

CountHistograms GpuSampler::histograms() const {
  const State& state = fetched();
  CountHistograms counts{.in_documents = std::vector<Histogram>(topics()),
                         .vocabulary = static_cast<double>(vocabulary())};
  for (const std::uint64_t length : lengths_) counts.document_lengths.add(length);
  for (const std::int64_t total : state.totals) counts.topic_totals.add(total);
  std::mutex mutex;
  for_each_index(threads_, threads_, [&](std::size_t part) {
    CountHistograms own{.in_documents = std::vector<Histogram>(topics())};
    for (const WordRuns& chunk : state.chunks)
      add_documents(chunk, even_part(chunk.documents.size(), part, threads_), own.in_documents);
    const Range cells = even_part(state.word_counts.size(), part, threads_);
    for (const std::int32_t count :
         std::span(state.word_counts).subspan(cells.first, cells.size())) {
      if (count != 0) own.in_topics.add(count);
    }
    const std::scoped_lock lock(mutex);
    counts.add_cells(own);
  });
  return counts;
}

}  // namespace firth
