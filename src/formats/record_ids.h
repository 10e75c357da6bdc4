// The ids that a text gives its records. A record without one is known by its number.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/key_table.h"

namespace firth {

class RecordIds {
 public:
  // Records must come in order: this discards the ids of any later ones.
  void set(std::uint64_t record, std::string_view id) {
    of_record_.resize(record, kNone);
    of_record_.push_back(keys_.add(id));
  }

  std::uint64_t end() const { return of_record_.size(); }  // No record from here on has one.
  std::optional<std::string_view> operator[](std::uint64_t record) const {
    if (record >= end() || of_record_[record] == kNone) return std::nullopt;
    return keys_[of_record_[record]];
  }

 private:
  static constexpr Id kNone = -1;

  KeyTable keys_;
  std::vector<Id> of_record_;
};

}  // namespace firth
