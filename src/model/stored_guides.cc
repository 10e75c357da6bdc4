#include "model/stored_guides.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "json/json.h"

namespace firth {
namespace {

const std::string kNamesSection = "topics";
const std::string kCovariatesSection = "covariates";
const std::string kSeedsTensor = "seeds";
constexpr std::size_t kSeedFields = 3;

template <class T>
std::vector<T> copy_of_tensor(const ModelFile& file, const std::string& name) {
  const std::span<const T> cells = file.view<T>(name).all();
  return {cells.begin(), cells.end()};
}

void set_names(ModelDraft& draft, std::span<const std::string> names) {
  draft.metadata.erase(kNamesSection);
  if (any_name(names))
    draft.set(kNamesSection, {{"names", std::vector(names.begin(), names.end())}});
}

void add_design(ModelDraft& draft, const Design& design, const Matrix<float>& coefficients) {
  Json columns = Json::array();
  for (const Covariate& each : design.covariates) {
    columns.push_back({{"name", each.name},
                       {"type", Covariate::kTypeNames[static_cast<std::size_t>(each.type)]},
                       {"levels", each.levels},
                       {"scale", each.scale}});
  }
  draft.set(kCovariatesSection, {{"columns", columns}});
  draft.require_version(2);  // The first release would give every document the mean prior.
  draft.tensors.push_back(tensor_of(kDesignRowsTensor, std::span(design.rows), columns.size()));
  draft.tensors.push_back(tensor_of(kDesignValuesTensor, std::span(design.values), columns.size()));
  draft.tensors.push_back(tensor_of(kProfilesTensor, std::span(design.profile_of)));
  draft.tensors.push_back(streamed_tensor<float>(
      kCoefficientsTensor, {coefficients.rows(), coefficients.width()}, [&](const Sink& sink) {
        for (std::size_t row = 0; row < coefficients.rows(); ++row)
          sink(bytes_of(coefficients[row]));
      }));
}

bool is_sound(const Design& design, const TopicTables& tables) {
  const std::size_t width = design.covariates.size();
  const auto is_finite = [](float value) { return std::isfinite(value); };
  if (width == 0 || design.rows.size() % width != 0 || design.values.size() != design.rows.size() ||
      tables.coefficients().size() != design.all_rows() * tables.topics() ||
      design.profile_of.size() != tables.document_count() ||
      !std::ranges::all_of(design.values, is_finite) ||
      !std::ranges::all_of(tables.coefficients(), is_finite))
    return false;
  for (std::size_t i = 0; i < width; ++i) {
    const std::size_t first = design.first_row(i);
    for (std::size_t term = i; term < design.rows.size(); term += width) {
      if (design.rows[term] - first >= design.covariates[i].rows()) return false;
    }
  }
  return std::ranges::all_of(design.profile_of, [&](Id each) { return each < design.profiles(); });
}

std::vector<Seed> stored_seeds(const TopicTables& tables) {
  const ModelFile& file = tables.file();
  if (!file.has(kSeedsTensor)) return {};
  const auto cells = file.view<std::uint32_t>(kSeedsTensor).all();
  std::vector<Seed> seeds;
  for (std::size_t at = 0; at + kSeedFields <= cells.size(); at += kSeedFields) {
    const Seed& seed = seeds.emplace_back(cells[at], cells[at + 1], cells[at + 2]);
    if (seed.word >= file.size() || seed.topic >= tables.topics() || seed.weight == 0 ||
        seed.weight > Seed::kMostWeight)
      file.fail_damaged("its seed words are malformed");
  }
  return seeds;
}

}  // namespace

void add_guides(ModelDraft& draft, const TopicGuides& guides, const Matrix<float>* coefficients) {
  set_names(draft, guides.names);
  if (!guides.seeds.empty()) {
    static_assert(sizeof(Seed) == kSeedFields * sizeof(std::uint32_t));
    draft.tensors.push_back(streamed_tensor<std::uint32_t>(
        kSeedsTensor, {guides.seeds.size(), kSeedFields},
        [&](const Sink& sink) { sink(bytes_of(std::span(guides.seeds))); }));
  }
  if (coefficients != nullptr) add_design(draft, guides.design, *coefficients);
}

TopicGuides stored_guides(const TopicTables& tables) {
  return {topic_names(tables), stored_seeds(tables), stored_design(tables)};
}

Design stored_design(const TopicTables& tables) {
  if (!tables.has_covariates()) return {};
  const ModelFile& file = tables.file();
  Design design{.rows = copy_of_tensor<Id>(file, kDesignRowsTensor),
                .values = copy_of_tensor<float>(file, kDesignValuesTensor),
                .profile_of = copy_of_tensor<Id>(file, kProfilesTensor)};
  try {
    const Json section = file.section(kCovariatesSection);
    for (const Json& each : section.at("columns")) {
      const auto type =
          std::ranges::find(Covariate::kTypeNames, each.at("type").get<std::string>()) -
          Covariate::kTypeNames.begin();
      design.covariates.push_back({each.at("name"), static_cast<Covariate::Type>(type),
                                   each.at("levels"), each.at("scale")});
    }
  } catch (const Json::exception&) {
    design.covariates.clear();
  }
  if (!is_sound(design, tables)) file.fail_damaged("its covariates are malformed");
  return design;
}

std::vector<std::string> topic_names(const TopicTables& tables) try {
  std::vector<std::string> names;
  if (const Json section = tables.file().section(kNamesSection); !section.is_null())
    section.at("names").get_to(names);
  names.resize(tables.topics());
  return names;
} catch (const Json::exception&) {
  tables.file().fail_damaged("its topics' names are malformed");
}

bool any_name(std::span<const std::string> names) {
  return !std::ranges::all_of(names, &std::string::empty);
}

std::vector<std::string> topic_columns(const TopicTables& tables) {
  std::vector<std::string> columns = topic_names(tables);
  for (std::size_t k = 0; k < columns.size(); ++k)
    columns[k] = fmt::format("topic_{}{}{}", k, columns[k].empty() ? "" : "_", columns[k]);
  return columns;
}

std::shared_ptr<const ModelFile> with_names(const ModelFile& model,
                                            std::span<const std::string> names) {
  if (const std::size_t topics = TopicTables(model).topics(); names.size() > topics)
    fail<OptionError>("there are {} names for {}", names.size(), plural(topics, "topic"));
  const Vocabulary no_keys;
  ModelDraft draft(no_keys);
  draft.account = model.account();
  draft.metadata = model.metadata();
  draft.tensors = model.tensors();
  set_names(draft, names);
  File file = File::scratch(default_scratch({}));
  file.set_name(model.name());
  Output output(std::move(file));
  draft.write(output);
  output.commit();
  return std::make_shared<const ModelFile>(output.file(),
                                           [&](const ModelFile&) { return model.key_type(); });
}

}  // namespace firth
