#include "model/subwords.h"

#include <ranges>

#include "json/json.h"
#include "model/vector_tables.h"

namespace firth {

void add_bucket_tensor(ModelDraft& draft, std::span<const BucketRow> buckets) {
  draft.require_version(2);
  draft.tensors.push_back(
      streamed_tensor<std::uint32_t>(kNgramBucketsTensor, {buckets.size(), 2},
                                     [buckets](const Sink& sink) { sink(bytes_of(buckets)); }));
}

Subwords::Subwords(const ModelFile& model)
    : model_(model), buckets_(model.view<std::uint32_t>(kNgramBucketsTensor)) {
  const Json options = model.section("options");
  const auto setting = [&](const char* name, std::int64_t most) {
    const auto found = options.find(name);
    if (found == options.end() || !found->is_number_integer() || *found < 1 || *found > most)
      model.fail_damaged("its options of subwords are malformed");
    return found->get<std::uint32_t>();
  };
  hasher_ = {setting("min_n", kLongestNgram), setting("max_n", kLongestNgram),
             setting("buckets", kMostBuckets),
             options.contains("floret") && options["floret"] == true};
  rows_ = model.table<float>(kNgramRowsTensor, buckets_.rows());
  if (buckets_.width() != 2 || rows_.width() != vector_table(model).width())
    model.fail_damaged("its tables differ in dimension");
}

BucketRow Subwords::operator[](std::size_t i) const {
  const auto pair = buckets_.row(i);
  if (pair[0] >= hasher_.buckets || pair[1] >= size())
    model_.fail_damaged("its buckets are malformed");
  return {pair[0], pair[1]};
}

std::vector<float> Subwords::vector_of(std::string_view word) const {
  std::vector<std::uint32_t> buckets;
  hasher_.add_buckets(word, buckets);
  std::vector<float> mean(rows_.width());
  for (const std::uint32_t bucket : buckets) {
    const auto all = std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(size()));
    const auto found =
        std::ranges::lower_bound(all, bucket, {}, [&](std::size_t i) { return buckets_[2 * i]; });
    if (found == all.end() || (*this)[*found].bucket != bucket) continue;
    const std::span<const float> row = rows_.row((*this)[*found].row);
    for (std::size_t d = 0; d < mean.size(); ++d)
      mean[d] += row[d] / static_cast<float>(buckets.size());
  }
  return mean;
}

}  // namespace firth
