#include "train/checkpoint.h"

#include "base/fail.h"
#include "corpus/text_partition.h"
#include "json/json.h"
#include "model/topic_tables.h"
#include "options/option_lists.h"

namespace firth {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(InputStamp, path, size, modified, first, bytes_read,
                                                digest)

namespace {

const std::string kSection = "checkpoint";

Json checkpoint_section(const ModelFile& model) {
  Json section = model.section(kSection);
  if (section.is_null()) {
    fail<DataError>("{} is a model, not a checkpoint; to add new text to it, use --init{}",
                    model.name(),
                    has_topics(model) ? advice("; to sample further, give --sweeps") : "");
  }
  return section;
}

Path text_path(const Path& checkpoint, const Json& section) {
  return folder_of(checkpoint) / Path(section.at("text").get<std::string>()).filename();
}

// The text file that was written for the checkpoint now at `path`, if there is such a thing.
Path previous_text(const Path& path) try {
  const Json section = checkpoint_section(ModelFile(File::open(path)));
  const Path text = text_path(path, section);
  const bool own = text.extension() == ".ids" && text.stem().stem() == path.filename();
  return own ? text : Path();  // A copy of a checkpoint shares the original's text.
} catch (const std::exception&) {
  return {};
}

std::uint64_t fingerprint_of(const ByteStream& ids) {
  Digest digest;
  ids([&](std::string_view bytes) { digest.add(bytes); });
  return digest.value();
}

// What a corpus holds beside its keys and its text.
template <class AnyCorpus, class Visit>
void visit_arrays(AnyCorpus& corpus, Visit visit) {
  visit("state.frequencies", corpus.frequencies);
  visit("state.graph.offsets", corpus.graph.offsets);
  visit("state.graph.targets", corpus.graph.targets);
  visit("state.graph.weights", corpus.graph.weights);
  visit("state.document_rows", corpus.document_rows);
  visit("state.held_out", corpus.held_out);
}

void restore_arrays(const ModelFile& checkpoint, Corpus& corpus) {
  visit_arrays(corpus, [&]<class T, class Allocator>(const std::string& name,
                                                     std::vector<T, Allocator>& array) {
    if (!checkpoint.has(name)) return;
    const auto stored = checkpoint.view<T>(name).all();
    array.assign(stored.begin(), stored.end());
  });
  const std::size_t words = corpus.vocabulary.size();
  if (checkpoint.keys_are_documents()) corpus.documents = checkpoint.keys().vocabulary();
  if (has_document_ids(checkpoint))
    corpus.documents = StoredKeys(checkpoint, kIdsPrefix).vocabulary();
  if (checkpoint.has_labels()) corpus.labels = StoredKeys(checkpoint, kLabelsPrefix).vocabulary();
  const bool has_text = corpus.text.size() > 0;
  const auto is_document = [&](Id row) { return row < corpus.documents.size(); };
  const auto may_be_held_out = [&](Id id) {
    return id < words + corpus.labels.size() || (has_text && id >= kDropped);
  };
  if (corpus.frequencies.size() != words || (!has_text && !corpus.graph.is_sound(words)) ||
      corpus.document_rows.size() != (corpus.documents.size() > 0 ? corpus.records : 0) ||
      !std::ranges::all_of(corpus.document_rows, is_document) ||
      !std::ranges::all_of(corpus.held_out, may_be_held_out))
    checkpoint.fail_damaged("its state does not fit its keys");
}

EncodedText stored_text(const ModelFile& checkpoint, const Path& path, Split split,
                        const Communicator& comm) {
  const Json section = checkpoint_section(checkpoint);
  const Path text_file = text_path(path, section);
  if (!std::filesystem::exists(text_file)) {
    fail<FileError>("{} needs its encoded text, {}, beside it", path.string(), text_file.string());
  }
  EncodedText text(File::open(text_file));
  const auto stream = [&](const Sink& sink) { text.stream(sink); };
  const bool same = !comm.is_root() || fingerprint_of(stream) == section.at("fingerprint");
  text.set_own(even_part(text.size(), comm.rank(), comm.size()));
  const std::size_t labels =
      checkpoint.has_labels() ? StoredKeys(checkpoint, kLabelsPrefix).size() : 0;
  if (!same || !text.fits(checkpoint.words().size() + labels)) {
    fail<DataError>("{} has changed since {} was written; restore it, or train anew",
                    text_file.string(), path.string());
  }
  text.set_own(partition_text(text, 0, text.size(), split, comm)[comm.rank()]);
  return text;
}

}  // namespace

void CheckpointWriter::write(ModelDraft draft, const ByteStream& ids, const Path& path) {
  if (!fingerprint_) fingerprint_ = fingerprint_of(ids);
  const Path text = fmt::format("{}.{:016x}.ids", path.string(), *fingerprint_);
  std::optional<Output> copy;
  if (corpus_.text.size() > 0 && (text != text_written_ || !exists(text)) &&
      !corpus_.text.is_in(text)) {
    copy.emplace(text);
    ids([&](std::string_view bytes) { copy->write(bytes); });
    copy->finish();
  }

  RunOptions run = run_;
  run.max_time.clear();
  run.checkpoint.clear();
  if (!run.scratch.empty()) run.scratch = std::filesystem::absolute(run.scratch);
  // A model beside its checkpoint stays beside it when their folder is moved or copied.
  if (run.output.empty() || !is_replaceable(run.output) || run.output == "/dev/stdout") {
    run.output.clear();
  } else {
    run.output = same_file(folder_of(run.output), folder_of(path))
                     ? run.output.filename()
                     : std::filesystem::absolute(run.output);
  }
  draft.set(kSection, {{"run", options_to_json(options_of(run))},
                       {"text", text.filename().string()},
                       {"fingerprint", *fingerprint_},
                       {"sources", nlohmann::json(corpus_.sources)}});
  visit_arrays(corpus_, [&](const std::string& name, const auto& array) {
    if (!array.empty()) draft.tensors.push_back(tensor_of(name, std::span(array)));
  });

  const Path previous = previous_text(path);
  Output output(path);
  draft.write(output);
  output.finish();
  if (copy) copy->commit();
  text_written_ = text;
  output.commit();
  std::error_code ignored;
  if (!previous.empty() && !same_file(previous, text)) std::filesystem::remove(previous, ignored);
}

bool is_checkpoint(const ModelFile& file) { return file.metadata().contains(kSection); }

RunOptions stored_run_options(const ModelFile& checkpoint, const Path& path) {
  RunOptions run;
  options_from_json(checkpoint_section(checkpoint).at("run"), options_of(run));
  if (!run.output.empty()) run.output = path.parent_path() / run.output;
  return run;
}

Corpus stored_corpus(const ModelFile& checkpoint, const Path& path, std::optional<Split> split,
                     const Group& group, const Path& scratch) {
  const Communicator comm(group);
  const Json section = checkpoint_section(checkpoint);
  auto sources = nlohmann::json(section.at("sources")).get<std::vector<InputStamp>>();
  for (const InputStamp& source : sources) {
    if (comm.is_root() && has_changed(source)) {
      fail<DataError>(
          "{} has changed since this run read it; train anew, or move that file away to continue "
          "with "
          "the text as it was",
          source.path);
    }
  }
  Corpus corpus{.vocabulary = checkpoint.words().vocabulary(),
                .text = split ? stored_text(checkpoint, path, *split, comm)
                              : EncodedText(File::open("/dev/null")),
                .account = checkpoint.account(),
                .sources = std::move(sources),
                .phrases = std::string(checkpoint.phrase_text()),
                .unstemmed = std::string(checkpoint.unstemmed_text())};
  corpus.records = comm.all_reduce_sum(corpus.text.for_each_token([](std::size_t, Id) {}));
  corpus.graph = Graph::in_scratch(ScratchAllocator<Id>(scratch));
  restore_arrays(checkpoint, corpus);
  return corpus;
}

}  // namespace firth
