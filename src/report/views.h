// The part of a report that is particular to the kind of model, as page/ draws it.
#pragma once

#include "firth/scores.h"
#include "json/json_fwd.h"
#include "report/records.h"
#include "search/key_lists.h"

namespace firth {

// Reads the input, with the texts of these documents. It gives nothing if there is no input.
using RecordReader = std::function<Records(std::span<const std::size_t> wanted)>;

// `scores` are those of the labelled texts that the report was given, if any.
Json classifier_view(const ModelFile& model, std::optional<ClassifierScores> scores);
Json topic_view(const ModelFile& model, const RecordReader& read, const Monitor& monitor);
// The map is coloured by the groups of the input, if it has any, or else by the keys' labels.
Json vector_view(const ModelFile& model, const RecordReader& read, const Labelled& labelled,
                 std::size_t threads);

}  // namespace firth
