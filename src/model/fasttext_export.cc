#include "model/fasttext_export.h"

#include "formats/csv_writer.h"
#include "json/json.h"
#include "model/fasttext_format.h"
#include "model/subwords.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

// Visits the row of every bucket in order; zeros, for those that are not in use.
void for_each_bucket(const Subwords& subwords,
                     const std::function<void(std::uint32_t, std::span<const float>)>& visit) {
  const std::vector<float> zeros(subwords.ngram_rows().width());
  std::size_t next = 0;
  for (std::uint32_t bucket = 0; bucket < subwords.hasher().buckets; ++bucket) {
    const bool used = next < subwords.size() && subwords[next].bucket == bucket;
    visit(bucket, used ? subwords.ngram_rows().row(subwords[next++].row) : zeros);
  }
}

FasttextHeader fasttext_header(const ModelFile& model, const std::optional<Subwords>& subwords) {
  const auto words = static_cast<std::int32_t>(model.size());
  FasttextHeader header{.dim = static_cast<std::int32_t>(vector_table(model).width()),
                        .entries = words,
                        .words = words};
  if (subwords) {
    header.buckets = static_cast<std::int32_t>(subwords->hasher().buckets);
    header.min_n = static_cast<std::int32_t>(subwords->hasher().min_n);
    header.max_n = static_cast<std::int32_t>(subwords->hasher().max_n);
  }
  // gensim takes these up if it trains further.
  Json options = model.section("options");
  const auto setting = [&](const char* name, auto usual) {
    return options[name].is_number() && options[name] > 0 ? options[name].get<decltype(usual)>()
                                                          : usual;
  };
  header.window = setting("window", header.window);
  header.epochs = setting("epochs", header.epochs);
  header.min_count = setting("min_count", header.min_count);
  header.negatives = setting("negative", header.negatives);
  header.subsample = setting("subsample", header.subsample);
  if (options["method"] == "cbow") header.model = FasttextHeader::kCbow;
  for (std::size_t id = 0; id < model.size(); ++id)
    header.tokens += std::max<std::int64_t>(model.count(id), 1);
  return header;
}

}  // namespace

void write_fasttext_entry(std::string_view key, std::uint64_t count, std::uint8_t type,
                          Output& output) {
  if (key.find('\0') != std::string_view::npos)
    fail<DataError>("the key {} holds a NUL, which ends a key in this format; use --format npy",
                    excerpt(key));
  output.write(key);
  write_value(output, '\0');
  write_value(output, std::max<std::uint64_t>(count, 1));  // fastText divides by counts.
  write_value(output, type);
}

void write_fasttext_words(const ModelFile& model, Output& output) {
  for (std::size_t id = 0; id < model.size(); ++id)
    write_fasttext_entry(model.key(id), model.count(id), 0, output);
}

void export_fasttext(const ModelFile& model, const Path& path) {
  const std::optional<Subwords> subwords =
      has_subwords(model) ? std::optional<Subwords>(model) : std::nullopt;
  if (subwords && subwords->hasher().floret)
    fail<OptionError>(
        "{} was trained with --floret, whose hashes fastText lacks; use --format floret",
        model.name());
  const FasttextHeader header = fasttext_header(model, subwords);
  Output output(path, Compression::kByName);
  write_value(output, header);
  write_fasttext_words(model, output);

  write_value(output, FasttextMatrix{0, std::int64_t{header.words} + header.buckets, header.dim});
  output.write(bytes_of(vector_table(model, subwords ? kWordRowsTensor : kVectorsTensor).all()));
  if (subwords)
    for_each_bucket(
        *subwords, [&](std::uint32_t, std::span<const float> row) { output.write(bytes_of(row)); });

  write_value(output, FasttextMatrix{0, header.words, header.dim});
  const std::vector<float> zeros(header.dim);
  if (model.has(kOutputTensor) && !model.keys_are_documents() &&
      vector_table(model, kOutputTensor).width() == zeros.size()) {
    output.write(bytes_of(vector_table(model, kOutputTensor).all()));
  } else {
    for (std::size_t id = 0; id < model.size(); ++id) output.write(bytes_of(std::span(zeros)));
  }
  output.commit();
}

void export_floret(const ModelFile& model, const Path& path) {
  if (!has_subwords(model) || !Subwords(model).hasher().floret)
    fail<OptionError>(
        "floret hashes words in its own way, so its table needs a model trained with --floret; {} "
        "is none",
        model.name());
  const Subwords subwords(model);
  const NgramHasher& hasher = subwords.hasher();
  Output output(path, Compression::kByName);
  output.write(fmt::format("{} {} {} {} {} {} < >\n", hasher.buckets, subwords.ngram_rows().width(),
                           hasher.min_n, hasher.max_n, kFloretHashes, kFloretSeed));
  for_each_bucket(subwords, [&](std::uint32_t bucket, std::span<const float> row) {
    output.write(fmt::format("{} {}\n", bucket, numbers_text(row, ' ')));
  });
  output.commit();
}

}  // namespace firth
