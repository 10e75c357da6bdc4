// The plain facts about a kind of model, which front ends and reports show or go by.
#pragma once

#include <string_view>

#include "firth/options.h"

namespace firth {

// How a key that a person typed is looked up, if it is not there exactly as typed.
enum class KeyType : std::uint8_t {
  kWords,  // Case-folded, as the tokeniser would spell it.
  kIds,    // With its accents composed, and no other change.
};

enum class InputType : std::uint8_t { kTexts, kTextsOrCounts, kEvents, kEdges, kLabelledTexts };

struct KindInfo {
  std::string_view name;  // In `firth train NAME`, and in the model file.
  ModelOptions defaults;
  InputType input = InputType::kTexts;
  KeyType keys = KeyType::kWords;

  // For `--help`.
  std::string_view summary;
  std::string_view example;
  std::string_view input_help;

  // For the report, such as "Word vectors" and "words".
  std::string_view title = "Vectors";
  std::string_view key_noun = "keys";
};

}  // namespace firth
