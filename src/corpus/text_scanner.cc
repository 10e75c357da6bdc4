#include "corpus/text_scanner.h"

#include <atomic>
#include <limits>
#include <utility>

#include "base/fail.h"
#include "base/ordered_loop.h"
#include "base/shared_keys.h"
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

  void work(OrderedLoop& loop) {
    Chunk chunk;
    ChunkEncoder encoder(tokenizer_, tokenizer_version_, cleans_);
    while (loop.take([&] { return reader_.next(chunk); })) {
      encoder.encode(chunk.text);
      std::vector<Id> global_ids = words_.find_all(encoder.keys());
      std::uint64_t position = 0;
      const auto add = [&] {
        position = scan_.account.tokens + scan_.account.records;
        if (const std::uint64_t room = max_tokens_ - scan_.account.tokens;
            encoder.tokens() >= room) {
          encoder.truncate(room);
          loop.end();
        }
        add_records(chunk, encoder);
        count_words(encoder, global_ids);
      };
      if (!loop.hand_on(add)) return;

      if (ids_ == nullptr) continue;
      for (Id& id : encoder.ids()) id = id == kEndOfRecord ? id : global_ids[id];
      ids_->write_at(position * sizeof(Id), bytes_of(std::span(encoder.ids())));
    }
  }

  Progress progress() const { return reader_.progress(tokens_); }

  Scan finish() {
    scan_.sources = reader_.finish();
    scan_.account.columns = reader_.account().columns;
    scan_.account.dropped_rows = reader_.account().dropped_rows;
    scan_.warnings = std::move(warnings_);
    return std::move(scan_);
  }

 private:
  void add_records(const Chunk& chunk, const ChunkEncoder& encoder) {
    Account& account = scan_.account;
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
    tokens_ = account.tokens += encoder.tokens();
  }

  void count_words(ChunkEncoder& encoder, std::span<Id> global_ids) {
    if (spill_ != nullptr && spill_->is_full(scan_.words)) {
      spill_new_words(encoder, global_ids);
    } else {
      words_.add_absent(encoder.keys(), global_ids);
      scan_.words.counts.resize(scan_.words.keys.size());
    }
    for (std::size_t i = 0; i < global_ids.size(); ++i) {
      if (global_ids[i] != kDropped) scan_.words.counts[global_ids[i]] += encoder.counts()[i];
    }
  }

  void spill_new_words(ChunkEncoder& encoder, std::span<Id> global_ids) {
    for (std::size_t i = 0; i < global_ids.size(); ++i) {
      if (global_ids[i] == SharedKeys::kAbsent)
        global_ids[i] = scan_.words.keys.find(encoder.keys()[i]).value_or(kDropped);
    }
    for (const Id id : encoder.ids()) {
      if (id != kEndOfRecord && global_ids[id] == kDropped) spill_->add(encoder.keys()[id]);
    }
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
  std::atomic<std::uint64_t> tokens_ = 0;

  // For the thread that takes a chunk.
  InputWarnings warnings_;
  ChunkReader reader_;

  // For the thread that hands one on.
  Scan scan_;
  SharedKeys words_{scan_.words.keys};
  std::size_t file_ = -1;
  std::uint64_t records_before_file_ = 0;
  std::uint64_t first_byte_ = 0;
};

Scan run_scanner(const InputPart& part, const TextOptions& options, std::size_t threads,
                 const File* ids, const Monitor& monitor, WordSpill* spill) {
  constexpr std::size_t kMostReaders = 16;  // More would only wait for their turn to merge.
  Scanner scanner(part, options, ids, spill);
  OrderedLoop::run(std::min(threads, kMostReaders), std::bind_front(&Scanner::work, &scanner), [&] {
    if (monitor.on_progress && !monitor.on_progress(scanner.progress()))
      fail<Interrupted>("stopped while reading; nothing was written");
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
