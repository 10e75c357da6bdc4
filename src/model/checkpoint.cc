#include "model/checkpoint.h"

#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "corpus/text_shares.h"

namespace firth {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Source, path, size, modified, first, bytes_read,
                                                digest)

namespace {

const std::string kSection = "checkpoint";

Json checkpoint_section(const ModelFile& model) {
  Json section = model.section(kSection);
  if (section.is_null()) {
    fail<DataError>("{} is a model, not a checkpoint; to add new text to it, use --init",
                    model.name());
  }
  return section;
}

Path text_path(const Path& checkpoint, const Json& section) {
  return folder_of(checkpoint) / Path(section.at("text").get<std::string>()).filename();
}

// The text file that was written for the checkpoint now at `path`, if there is such a thing.
Path previous_text(const Path& path) try {
  const Json section = checkpoint_section(*open_model(path));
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

}  // namespace

void CheckpointWriter::write(ModelDraft draft, const ByteStream& ids, const Path& path) {
  if (!fingerprint_) fingerprint_ = fingerprint_of(ids);
  const Path text = fmt::format("{}.{:016x}.ids", path.string(), *fingerprint_);
  if (text != text_written_ && !corpus_.text.is_in(text)) {
    Output copy(text);
    ids([&](std::string_view bytes) { copy.write(bytes); });
    copy.commit();
  }
  text_written_ = text;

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
  draft.tensors.push_back(tensor_of("state.frequencies", std::span(corpus_.frequencies)));

  const Path previous = previous_text(path);
  Output output(path);
  draft.write(output);
  std::error_code ignored;
  if (!previous.empty() && !same_file(previous, text)) std::filesystem::remove(previous, ignored);
}

RunOptions stored_run_options(const ModelFile& checkpoint, const Path& path) {
  RunOptions run;
  options_from_json(checkpoint_section(checkpoint).at("run"), options_of(run));
  if (!run.output.empty()) run.output = path.parent_path() / run.output;
  return run;
}

Corpus stored_corpus(const ModelFile& checkpoint, const Path& path, Split split,
                     const Group& group) {
  const Channel channel(group);
  const Json section = checkpoint_section(checkpoint);
  auto sources = nlohmann::json(section.at("sources")).get<std::vector<Source>>();
  for (const Source& source : sources) {
    if (channel.is_root() && has_changed(source)) {
      fail<DataError>(
          "{} has changed since this run read it; train anew, or move that file away to go on with "
          "the text as it was",
          source.path);
    }
  }
  const Path text_file = text_path(path, section);
  if (!std::filesystem::exists(text_file)) {
    fail<FileError>("{} needs its encoded text, {}, beside it", path.string(), text_file.string());
  }
  EncodedText text(File::open(text_file));
  const auto stream = [&](const Sink& sink) { text.stream(sink); };
  const bool same = !channel.is_root() || fingerprint_of(stream) == section.at("fingerprint");
  text.set_own(share_of(text.size(), channel.rank(), channel.size()));
  if (!same || !text.fits(checkpoint.size())) {
    fail<DataError>("{} has changed since {} was written; restore it, or train anew",
                    text_file.string(), path.string());
  }
  text.set_own(choose_shares(text, 0, text.size(), split, channel)[channel.rank()]);
  const auto frequencies =
      checkpoint.table<std::uint64_t>("state.frequencies", checkpoint.size()).all();
  return {checkpoint.vocabulary(),
          {frequencies.begin(), frequencies.end()},
          std::move(text),
          checkpoint.account(),
          std::move(sources)};
}

}  // namespace firth
