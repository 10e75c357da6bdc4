// The ways in which files write a text's labels.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace firth {

inline constexpr std::string_view kLabelPrefix = "__label__";

// Overwrites each token such as `__label__sport` with spaces. If `labels` is given, it gets their
// names, as lines.
void erase_labels(std::span<char> text, std::string* labels = nullptr);

// The labels in a table's cell, as lines. The cell holds one label; or several, between separators,
// on lines of their own, as `__label__` tokens, or as Python prints a list.
std::string labels_in_cell(std::string_view cell, std::string_view separator);

[[noreturn]] void fail_without_labels();

// Calls `visit` with each of those lines.
template <class Visit>
void for_each_label(std::string_view labels, const Visit& visit) {
  while (!labels.empty()) {
    const std::string_view label = labels.substr(0, labels.find('\n'));
    visit(label);
    labels.remove_prefix(std::min(labels.size(), label.size() + 1));
  }
}

}  // namespace firth
