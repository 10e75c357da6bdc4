#include "classify/predictions.h"
#include "formats/csv_writer.h"
#include "formats/table_writer.h"

namespace firth {
namespace {

// Calls `visit(id, rank, prediction)` for each row of the table.
template <class Visit>
void for_each_table_row(const LabelledChunk& labelled, const Visit& visit) {
  for (std::size_t text = 0; text < labelled.texts.size(); ++text) {
    const std::string id = labelled.id(text);
    for (std::int64_t rank = 0; const Prediction prediction : labelled.labels_of(text))
      visit(id, ++rank, prediction);
  }
}

}  // namespace

Account write_label_table(const Predictor& predictor, std::span<const Path> inputs,
                          const PredictOptions& options, Output& output, const Monitor& monitor) {
  using Type = TableWriter::Type;
  const LabelChoice choice = LabelChoice::of(options);
  const TextStream stream(predictor, inputs, options, {});
  TableWriter table(output, {{"id", Type::kText},
                             {"rank", Type::kInteger},
                             {"label", Type::kText},
                             {"probability", Type::kFloat}});
  const StoredKeys& labels = predictor.tables.labels;
  std::vector<std::string> cells(labels.size());
  for (Id label = 0; label < labels.size(); ++label) cells[label] = csv_id(labels[label]);

  const auto prepare_cells = [&](const LabelledChunk& labelled) -> InOrder {
    return [&] {
      for_each_table_row(labelled,
                         [&](std::string_view id, std::int64_t rank, Prediction prediction) {
                           table.add_text(id);
                           table.add_integer(rank);
                           table.add_text(labels[prediction.label]);
                           table.add_float(prediction.probability);
                         });
    };
  };
  const auto prepare_lines = [&](const LabelledChunk& labelled) -> InOrder {
    const char separator = table.separator().value();
    std::string lines;
    for_each_table_row(labelled,
                       [&](const std::string& id, std::int64_t rank, Prediction prediction) {
                         (lines += labelled.chunk.ids.empty() ? id : csv_id(id)) += separator;
                         (lines += fmt::to_string(rank)) += separator;
                         (lines += cells[prediction.label]) += separator;
                         (lines += numbers_text(std::array{prediction.probability})) += '\n';
                       });
    return [&output, lines = std::move(lines)] { output.write(lines); };
  };
  Account account = table.separator() ? stream.run({&choice, 1}, monitor, prepare_lines)
                                      : stream.run({&choice, 1}, monitor, prepare_cells);
  table.finish();
  return account;
}

}  // namespace firth
