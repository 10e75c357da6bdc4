// The part of a report that is particular to the kind of model, as page/ draws it.
#pragma once

#include "json/json_fwd.h"
#include "report/records.h"

namespace firth {

// Reads the input, with the texts of these documents. It gives nothing if there is no input.
using RecordReader = std::function<Records(std::span<const std::size_t> wanted)>;

Json topic_view(const ModelFile& model, const RecordReader& read);
Json vector_view(const ModelFile& model, const RecordReader& read, std::size_t threads);

}  // namespace firth
