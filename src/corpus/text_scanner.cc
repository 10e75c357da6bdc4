#include "corpus/text_scanner.h"

#include <atomic>
#include <condition_variable>
#include <limits>
#include <mutex>
#include <utility>

#include "base/fail.h"
#include "base/interruption.h"
#include "base/stopwatch.h"
#include "base/workers.h"
#include "corpus/chunk_encoder.h"
#include "corpus/word_spill.h"
#include "formats/bag_of_words.h"
#include "formats/chunk_reader.h"

namespace firth {
namespace {

class Scanner {
 public:
  Scanner(const InputPart& part, const TextOptions& options, const File* ids, WordSpill* spill)
      : part_(part),
        tokenizer_(options.tokenizer.value_or(Tokenizer::kWords)),
        tokenizer_version_(options.tokenizer_version.value_or(kTokenizerVersion)),
        max_tokens_(options.max_tokens.value_or(std::numeric_limits<std::int64_t>::max())),
        cleans_(cleans(options)),
        ids_(ids),
        spill_(spill),
        warnings_(part.warnings),
        reader_(part, options, warnings_) {
    scan_.columns.resize(part.columns.size());
  }

  void work(const std::stop_token& stop) {
    Chunk chunk;
    ChunkEncoder encoder(tokenizer_, tokenizer_version_, cleans_);
    while (!stop.stop_requested()) {
      const auto turn = take(chunk);
      if (!turn) return;
      encoder.encode(chunk.text);

      std::unique_lock lock(merging_);
      if (!turn_changed_.wait(lock, stop, [&] { return merged_ == *turn || full_; }) || full_)
        return;
      const std::uint64_t position = scan_.account.tokens + scan_.account.records;
      const std::vector<Id> global_ids = merge(chunk, encoder);
      ++merged_;
      lock.unlock();
      turn_changed_.notify_all();

      if (ids_ == nullptr) continue;
      for (Id& id : encoder.ids()) id = id == kEndOfRecord ? id : global_ids[id];
      ids_->write_at(position * sizeof(Id), bytes_of(std::span(encoder.ids())));
    }
  }

  Progress progress() {
    Progress progress;
    if (const double fraction = fraction_; fraction > 0) {
      progress.fraction = fraction;
      progress.seconds_left = stopwatch_.seconds() * (1 - fraction) / fraction;
    }
    const std::scoped_lock lock(merging_);
    progress.tokens_per_second = static_cast<double>(scan_.account.tokens) / stopwatch_.seconds();
    return progress;
  }

  Scan finish() {
    scan_.sources = reader_.finish();
    scan_.account.columns = reader_.account().columns;
    scan_.account.dropped_rows = reader_.account().dropped_rows;
    scan_.warnings = std::move(warnings_);
    return std::move(scan_);
  }

 private:
  // Reads the next chunk, and returns its place in the queue for merging.
  std::optional<std::uint64_t> take(Chunk& chunk) {
    const std::scoped_lock lock(reading_);
    if (full_ || read_failed_) return std::nullopt;
    read_failed_ = true;  // Stays so if the reader throws, so that no other thread reads on.
    const bool more = reader_.next(chunk);
    read_failed_ = false;
    if (!more) return std::nullopt;
    fraction_ = reader_.fraction().value_or(0);
    return taken_++;
  }

  std::vector<Id> merge(const Chunk& chunk, ChunkEncoder& encoder) {
    Account& account = scan_.account;
    if (encoder.tokens() >= max_tokens_ - account.tokens) {
      encoder.truncate(max_tokens_ - account.tokens);
      full_ = true;
    }
    if (std::exchange(file_, chunk.file) != chunk.file) {
      records_before_file_ = account.records;
      first_byte_ = part_.files[file_].bytes.first == 0 ? 0 : chunk.position;
    }
    if (account.undecodable == 0 && !encoder.undecodable().empty())
      scan_.first_undecodable = place_of(chunk, encoder.undecodable()[0]);
    for (std::size_t i = 0; i < chunk.ids.size() && part_.split == Split::kBetweenRecords; ++i)
      scan_.record_ids.set(account.records + i, chunk.ids[i]);
    for (std::size_t i = 0; i < chunk.labels.size(); ++i)
      scan_.record_labels.set(account.records + i, chunk.labels[i]);
    for (std::size_t column = 0; column < scan_.columns.size(); ++column) {
      for (std::size_t i = 0; i < encoder.records(); ++i)
        scan_.columns[column].push_back(chunk.cell(column, i));
    }
    account.undecodable += encoder.undecodable().size();
    account.bytes += chunk.bytes;
    account.records += encoder.records();
    account.tokens += encoder.tokens();

    if (spill_ != nullptr && spill_->is_full(scan_.words)) return count_known_words(encoder);
    std::vector<Id> global_ids = scan_.words.keys.add_all(encoder.keys());
    scan_.words.counts.resize(scan_.words.keys.size());
    for (std::size_t i = 0; i < global_ids.size(); ++i) {
      scan_.words.counts[global_ids[i]] += encoder.counts()[i];
    }
    return global_ids;
  }

  std::vector<Id> count_known_words(ChunkEncoder& encoder) {
    std::vector<Id> global_ids(encoder.keys().size());
    for (std::size_t i = 0; i < global_ids.size(); ++i) {
      global_ids[i] = scan_.words.keys.find(encoder.keys()[i]).value_or(kDropped);
      if (global_ids[i] != kDropped) scan_.words.counts[global_ids[i]] += encoder.counts()[i];
    }
    for (const Id id : encoder.ids()) {
      if (id != kEndOfRecord && global_ids[id] == kDropped) spill_->add(encoder.keys()[id]);
    }
    return global_ids;
  }

  // Of a record of the chunk that is being merged.
  std::string place_of(const Chunk& chunk, std::size_t record) const {
    const InputFile& file = part_.files[file_];
    if (file.format == InputFormat::kFiles) return file.path;
    if (holds_bags(file.format)) return "a word of the vocabulary";
    if (file.storage != Storage::kText)
      return fmt::format("{}, row {}", file.path.string(), chunk.lines[record]);
    const std::uint64_t line = chunk.lines.empty()
                                   ? scan_.account.records - records_before_file_ + record + 1
                                   : chunk.lines[record];
    return fmt::format("{}, line {}{}", file.path.string(), line,
                       first_byte_ > 0 ? fmt::format(" from byte {}", first_byte_) : "");
  }

  const InputPart& part_;
  Tokenizer tokenizer_;
  std::int64_t tokenizer_version_;
  std::uint64_t max_tokens_;
  bool cleans_;
  const File* ids_;
  WordSpill* spill_;  // Or null.
  Stopwatch stopwatch_;
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> full_ = false;

  std::mutex reading_;
  InputWarnings warnings_;
  ChunkReader reader_;
  std::uint64_t taken_ = 0;
  bool read_failed_ = false;

  std::mutex merging_;
  std::condition_variable_any turn_changed_;
  std::uint64_t merged_ = 0;
  Scan scan_;
  std::size_t file_ = -1;
  std::uint64_t records_before_file_ = 0;
  std::uint64_t first_byte_ = 0;
};

Scan run_scanner(const InputPart& part, const TextOptions& options, std::size_t threads,
                 const File* ids, const Monitor& monitor, WordSpill* spill) {
  constexpr std::size_t kMostReaders = 16;  // More would only wait for their turn to merge.
  Scanner scanner(part, options, ids, spill);
  run_workers(
      std::min(threads, kMostReaders),
      [&](std::size_t, const std::stop_token& stop) {
        // A thread that waits for a silent pipe must stop too.
        const Interruption stopped([&] {
          if (stop.stop_requested()) fail<Interrupted>("stopped while reading");
        });
        scanner.work(stop);
      },
      [&] {
        if (monitor.on_progress && !monitor.on_progress(scanner.progress())) {
          fail<Interrupted>("stopped while reading; nothing was written");
        }
        return true;
      });
  return scanner.finish();
}

}  // namespace

Scan scan_text(const InputPart& part, const TextOptions& options, std::size_t threads,
               const File* ids, const Monitor& monitor) {
  return run_scanner(part, options, threads, ids, monitor, nullptr);
}

Scan scan_text(const InputPart& part, const TextOptions& options, std::size_t threads,
               const File* ids, const Monitor& monitor, const WordFilter& filter,
               const Path& scratch) {
  if (!filter.limit_by_count() || needs_whole_text(options))
    return scan_text(part, options, threads, ids, monitor);
  WordSpill spill(filter, scratch);
  Scan scan = run_scanner(part, options, threads, ids, monitor, &spill);
  spill.merge_into(scan, ids);
  return scan;
}

}  // namespace firth
